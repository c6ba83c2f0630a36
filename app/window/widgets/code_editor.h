#pragma once

#include "app/figures/theme.h"
#include "core/compile/compiler.h"

#include <Qsci/qsciscintilla.h>

namespace gg {

/// Holds a file's bytes as they are, so that line ends and text in another encoding survive an edit.
class CodeEditor : public QsciScintilla {
public:
    CodeEditor();

    std::string contents() const;
    /// Replaces the text, and forgets what could be undone.
    void load(const std::string& bytes);
    /// Replaces the text in one step that can be undone, and does not scroll.
    void replaceAll(const std::string& bytes);

    void setTheme(const Theme& theme);
    void showDiagnostics(const std::vector<Diagnostic>& diagnostics);
    /// Selects the next or the previous match, going round the ends.
    bool search(const QString& text, bool forward, bool fromSelectionStart);
};

} // namespace gg
