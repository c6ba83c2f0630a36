#include "tests/fuzz/file_readers.h"

#include "core/base/error.h"
#include "core/binding/data_file.h"
#include "core/compile/clean_text.h"
#include "core/compile/pasted_text.h"
#include "core/debug/code_map_reader.h"
#include "core/debug/marked_code.h"
#include "core/device/occupancy.h"
#include "core/device/saved_presets.h"
#include "core/homework/homework.h"
#include "core/launch_file/launch_file.h"
#include "core/lesson/lesson.h"
#include "core/ptx/fat_binary.h"
#include "core/ptx/link.h"
#include "core/ptx/parser.h"
#include "core/source/calls.h"
#include "core/source/own_launch.h"
#include "core/source/source_text.h"
#include "core/source/types.h"

#include <fstream>

namespace gg::test {
namespace {

/// A file beside the kernel `k.cu`.
Path fileWith(std::string_view bytes, const char* name) {
    static const TempFolder folder;
    std::ofstream(folder / "k.cu") << "__global__ void k(int* x) { *x = 1; }\n";
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
}

/// The units have a form feed between them.
void readUnits(std::string_view text) {
    const auto cut = std::min(text.find('\f'), text.size());
    const std::vector<std::string> units{std::string(text.substr(0, cut)),
                                         std::string(text.substr(std::min(cut + 1, text.size())))};
    ptx::withEntriesOf(ptx::parse(units[0]), ptx::link(units));
}

void readVariables(std::string_view text) {
    const ptx::Module module = ptx::parse(text);
    const Source source{"k.cu", "bool b = 1 < 2;\nint i;\n"};
    if (text.find(".pragma") != std::string_view::npos) debug::markedCodeMapOf(module, source);
    for (const auto* entry : module.entries()) debug::codeMapOf(module, entry->name, {source});
}

void readSource(std::string_view text) {
    const Source source{"k.cu", std::string(text)};
    const std::string code = codeOf(compilableText(source));
    pastingMistakesIn(source);
    templateKernelsIn(code);
    layoutOf("Pair", code);
    callsIn(code, "cuda");
    layoutOfVariable("x", code);
    ownLaunchOf({.source = source, .kernel = "k"}, {.parameters = {{.name = "x"}, {.name = "n"}}});
}

void readData(std::string_view bytes) {
    readDataFile(fileWith(bytes, bytes.starts_with("\x93") ? "a.npy" : bytes.starts_with("\x89") ? "a.png" : "a.jpg"));
}

void readToml(std::string_view text) {
    const Path file = fileWith(text, "a.toml");
    if (isHomeworkFile(file))
        readHomework(file);
    else if (text.find("[[step]]") != std::string_view::npos)
        readLesson(file);
    else
        evaluate(readLaunchFile(file));
}

} // namespace

Readers fileReaders() {
    return {{"fatbin", [](std::string_view bytes) { ptx::ptxInFatBinary(bytes); }},
            {"link", readUnits},
            {"variables", readVariables},
            {"source", readSource},
            {"data", readData},
            {"toml", readToml},
            {"preset", [](std::string_view text) { occupancyOf(parsePreset(text), {.registers = 32}, {{1}, {64}}); }}};
}

} // namespace gg::test
