#include "core/debug/marked_code.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/ptx/names.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace gg::debug {
namespace {

class MarkReader {
public:
    steps::CodeMap map;

    void read(const ptx::Function& function) {
        const std::size_t first = map.places.size();
        isEntry_ = function.isEntry;
        scope_ = -1;
        std::vector<std::string> marks;
        for (const auto& statement : function.body) {
            if (const auto* pragma = std::get_if<ptx::Directive>(&statement); pragma && pragma->name == ".pragma") {
                marks.push_back(quotedIn(pragma->rest));
            } else if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
                map.places.emplace_back();
                for (const std::string& mark : std::exchange(marks, {})) follow(std::istringstream(mark), *instruction);
            }
        }
        for (steps::InstructionPlace& place : std::span(map.places).subspan(first)) place.scope = scope_;
    }

private:
    static std::string wordOf(std::istream& mark) {
        std::string word;
        mark >> word;
        return word;
    }

    void follow(std::istringstream mark, const ptx::Instruction& instruction) {
        const std::string kind = wordOf(mark);
        if (kind == "function" && scope_ < 0) {
            scope_ = static_cast<int>(map.script.scopes.size());
            map.script.scopes.push_back({-1, wordOf(mark)});
            if (isEntry_) mark >> map.firstLine;
        } else if (kind == "line") {
            mark >> map.places.back().line;
        } else if (kind == "variable" && scope_ >= 0 && !instruction.operands.empty()) {
            map.registerHomes.push_back(
                {static_cast<int>(map.places.size()), variableOf(mark), instruction.operands[0].text});
        } else if (kind == "shared") {
            addShared(mark);
        }
    }

    int variableOf(std::istream& mark) {
        auto& variables = map.script.variables;
        steps::ThreadVariable variable{.name = wordOf(mark), .scope = scope_};
        const auto known = std::ranges::find_if(
            variables, [&](const steps::ThreadVariable& it) { return it.name == variable.name && it.scope == scope_; });
        if (known != variables.end()) return static_cast<int>(known - variables.begin());
        variable.type = typeNamed(wordOf(mark));
        mark >> variable.line;
        variable.isParameter = wordOf(mark) == "parameter";
        variables.push_back(variable);
        return static_cast<int>(variables.size()) - 1;
    }

    void addShared(std::istream& mark) {
        const std::string symbol = wordOf(mark);
        int type = typeNamed(wordOf(mark));
        std::vector<std::int64_t> extents;
        for (std::int32_t extent = 0; mark >> extent;) extents.insert(extents.begin(), extent);
        for (const std::int64_t count : extents) {
            const std::int64_t bytes = count * map.script.types[type].bytes;
            if (bytes < 0 || bytes > INT32_MAX) throw Refusal("the shared array {} has an impossible size", symbol);
            type = add({.kind = steps::Type::Kind::Array, .bytes = bytes, .target = type, .count = count});
        }
        map.script.statics.push_back({bareName(symbol), symbol, type});
    }

    int typeNamed(const std::string& name) {
        const Element element = elementNamed(name).value_or(Element::U8);
        return add(
            {name == "bool" ? steps::Type::Kind::Bool : steps::Type::Kind::Number, name, sizeOf(element), element});
    }

    int add(const steps::Type& type) {
        auto& types = map.script.types;
        if (std::ranges::count(types, type) == 0) types.push_back(type);
        return static_cast<int>(std::ranges::find(types, type) - types.begin());
    }

    bool isEntry_ = false;
    int scope_ = -1;
};

} // namespace

steps::CodeMap markedCodeMapOf(const ptx::Module& module, Source file) {
    MarkReader reader;
    reader.map.script.files = {std::move(file)};
    ptx::forEach<ptx::Function>(module.items, [&](const ptx::Function& function) { reader.read(function); });
    return std::move(reader.map);
}

} // namespace gg::debug
