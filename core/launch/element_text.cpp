#include "core/launch/element_text.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace gg {

ElementText::ElementText(const std::string& text, const Scope& scope) {
    const auto open = std::min(text.find('['), text.size());
    name = trim(text.substr(0, open));
    std::string_view rest = trim(std::string_view(text).substr(open));
    for (auto close = rest.find(']'); rest.starts_with('[') && close != std::string::npos; close = rest.find(']')) {
        for (const std::string& part : splitList(rest.substr(1, close - 1)))
            subscripts.push_back(Expression(part, scope).wholeValue(translated("the index")));
        rest = trim(rest.substr(close + 1));
    }
    if (name.empty() || subscripts.empty() || !rest.empty())
        throw Refusal("an element is a name with an index, such as 'c[13]', and not '{}'", text);
}

std::int64_t ElementText::indexIn(const std::vector<std::int64_t>& shape) const {
    if (subscripts.size() == 1) return subscripts[0];
    if (subscripts.size() != shape.size())
        throw Refusal("{} is given {} indices, and its shape has {}", name, subscripts.size(),
                      std::max<std::size_t>(shape.size(), 1));
    std::int64_t index = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (subscripts[axis] < 0 || subscripts[axis] >= shape[axis])
            throw Refusal("the index {} is outside {}, which has {} there", subscripts[axis], name,
                          grouped(shape[axis]));
        index = index * shape[axis] + subscripts[axis];
    }
    return index;
}

} // namespace gg
