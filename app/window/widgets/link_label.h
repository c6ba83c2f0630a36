#pragma once

#include <functional>

class QLabel;

namespace gg {

/// Makes a click on the label, or Enter while it has the focus, do something.
void makeClickable(QLabel& label, std::function<void()> act);

} // namespace gg
