#include "core/compile/pytorch_text.h"

#include "core/base/regex.h"
#include "core/source/source_text.h"

#include <algorithm>

namespace gg {
namespace {

bool isHostCode(std::string_view item) {
    static const Regex ofPyTorch(R"(\b(torch|at|c10|py|pybind11)::|namespace +(torch|at|c10)\b)");
    for (const char* word : {"__global__", "__device__", "__constant__"})
        if (hasWord(item, word)) return false;
    const std::string_view head = item.substr(0, item.find_first_of("({="));
    const bool isFunction = item.ends_with('}') && item[head.size()] == '(' && !hasWord(head, "constexpr");
    return isFunction || ofPyTorch.find(std::string(item.substr(0, 1000)));
}

} // namespace

std::optional<std::string> withoutPyTorch(std::string text) {
    static const Regex include(R"(#[ \t]{0,9}include[ \t]{0,9}[<"](torch|ATen|c10|pybind11)/[\w/.]{1,99}[>"])");
    const std::string code = codeOf(text);
    if (code.find("torch::") == std::string::npos && code.find("at::Tensor") == std::string::npos &&
        text.find("<torch/") == std::string::npos)
        return std::nullopt;
    for (const auto item : itemsOf(code)) {
        if (!isHostCode(item)) continue;
        const auto start = text.begin() + (item.data() - code.data());
        std::replace_if(start, start + std::ssize(item), [](char character) { return character != '\n'; }, ' ');
    }
    return include.replaceAll(text, "");
}

} // namespace gg
