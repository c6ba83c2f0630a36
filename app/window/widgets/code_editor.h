#pragma once

#include "app/figures/theme.h"

#include <Qsci/qsciscintilla.h>

#include <map>

namespace gg {

/// Holds a file's bytes as they are, so that line ends and text in another encoding survive an edit.
class CodeEditor : public QsciScintilla {
public:
    CodeEditor();

    std::string contents() const;
    /// Replaces the text, and forgets what could be undone.
    void load(const std::string& bytes);
    /// Python is only shown, since an edit could not be compiled. The theme must be set again after this.
    void setPython(bool isPython);
    /// Replaces the text in one step that can be undone, and does not scroll.
    void replaceAll(const std::string& bytes);

    void setTheme(const Theme& theme);
    /// A remark under a line, which is also marked in the margin.
    struct Note {
        enum class Tone { Wrong, Caution, Related };
        int line = 0;
        Tone tone = Tone::Wrong;
        QString text;
        bool operator==(const Note&) const = default;
    };
    void showNotes(std::vector<Note> notes);
    /// Writes each text at the end of its line, or under the line if there is no room, and shades one line or none.
    void showValues(std::map<int, QString> values, int shadedLine);
    void showLine(int line);
    /// Keeps these lines in sight as far as it can, by wrapping them and choosing the size of the type. With nothing,
    /// the editor goes back to its usual look.
    void frameLines(std::optional<std::pair<int, int>> lines);
    /// If the framed lines do not all fit, this one is among those that are shown. 0 stands for none.
    void keepInSight(int line);
    /// Selects the next or the previous match, going round the ends.
    bool search(const QString& text, bool forward, bool fromSelectionStart);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    long columns() const;
    bool fitsBeside(int line, const QString& value) const;
    void placeNotes();
    void fitFrame();

    std::vector<Note> notes_;
    std::map<int, QString> values_; ///< By line
    int shadedLine_ = 0;
    QColor valueColour_;
    std::optional<std::pair<int, int>> framed_;
    int wantedLine_ = 0;
};

} // namespace gg
