#include "core/run/debug_kernel.h"

#include "core/debug/code_map_reader.h"
#include "core/debug/marked_code.h"
#include "core/ptx/names.h"
#include "core/ptx/parser.h"
#include "core/run/kernel.h"
#include "core/source/source_text.h"

namespace gg {
namespace {

/// The source and its headers, with the one that holds the kernel first.
std::vector<Source> usersFiles(const LaunchSpec& spec, const std::string& kernelsFile) {
    if (spec.source.prebuilt) return {{spec.source.name, spec.source.text}};
    if (endingOf(spec.source.name) == ".ptx") return {{kernelsFile.empty() ? spec.source.name : kernelsFile}};
    auto files = headersOf(spec.source, spec.includes);
    files.insert(files.begin(), spec.source);
    if (const auto own = std::ranges::find(files, kernelsFile, &Source::name); own != files.end())
        std::iter_swap(files.begin(), own);
    else if (endingOf(kernelsFile) != endingOf(spec.source.name) && !kernelsFile.empty())
        files.insert(files.begin(), {kernelsFile}); // It is a library's header, which is not at hand.
    for (Source& file : files) file.folder.clear(); // A trace does not keep it.
    return files;
}

} // namespace

DebugKernel::DebugKernel(const LaunchSpec& spec, const Compiled& compiled) : ptx(compiled.ptx) {
    const ptx::Module module = ptx::parse(ptx);
    entry = chooseEntry(module, spec, compiled.instantiated);
    auto files = usersFiles(spec, sourceFileOf(module, module.entry(entry)));
    const bool isMarked = spec.source.prebuilt && !spec.source.prebuilt->markedPtx.empty();
    code = isMarked ? debug::markedCodeMapOf(module, files.front()) : debug::codeMapOf(module, entry, std::move(files));
    for (int element = 0; element <= static_cast<int>(Element::F64); ++element) {
        const auto plain = static_cast<Element>(element);
        code.script.types.push_back({steps::Type::Kind::Number, std::string(nameOf(plain)), sizeOf(plain), plain});
    }

    const auto functions = module.reachableFrom(module.entry(entry));
    ptx::forEach<ptx::Variable>(module.items, [&](const ptx::Variable& variable) {
        symbols.push_back(variable.name);
        if (variable.space == ".shared" && variable.bytes() == 0 && ptx::mentions(functions, variable.name))
            dynamicSymbols.push_back(variable.name);
    });
}

std::string DebugKernel::symbolLike(const std::string& ordinary) const {
    if (std::ranges::count(symbols, ordinary) > 0) return ordinary;
    // The compiler adds a hash to the name of a static variable, and that differs between the builds.
    const auto alike = std::ranges::find(symbols, bareName(ordinary), bareName);
    return alike == symbols.end() ? ordinary : *alike;
}

} // namespace gg
