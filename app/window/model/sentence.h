#pragma once

#include <QString>

namespace gg {

/// Refusals are worded to follow "gridglass: ". In the window they stand alone, so this makes a sentence of one.
inline QString asSentence(const char* message) {
    QString text = QString::fromUtf8(message);
    for (const char* opening : {"a ", "at ", "the ", "there ", "cannot ", "choose ", "dynamic ", "parameter ",
                                "argument ", "in ", "kernels ", "connecting "})
        if (text.startsWith(opening)) text[0] = text[0].toUpper();
    return text.contains('\n') || text.endsWith('.') ? text : text + '.';
}

} // namespace gg
