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
    /// With no history to undo.
    void load(const std::string& bytes);
    /// As one step that can be undone, and without scrolling.
    void replaceAll(const std::string& bytes);

    void setTheme(const Theme& theme);
    void showDiagnostics(const std::vector<Diagnostic>& diagnostics);
    /// Selects the next or the previous match, going round the ends.
    bool search(const QString& text, bool forward, bool fromSelectionStart);
};

} // namespace gg
