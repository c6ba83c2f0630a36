#include "core/lesson/answer.h"

namespace gg {

LessonAnswer::LessonAnswer(const LessonStep& step, const LessonNumbers& numbers, Origin origin)
    : holds(numbers.bearOutAsFarAsKnown(step.answer.claim)),
      isWhole(holds &&
              (!step.measured || (origin == Origin::Measured && numbers.bearOutAsFarAsKnown(step.measured->claim)))) {
    if (holds) text = numbers.fillAsFarAsKnown(step.answer.text);
    if (isWhole && step.measured) text += ' ' + numbers.fillAsFarAsKnown(step.measured->text);
}

} // namespace gg
