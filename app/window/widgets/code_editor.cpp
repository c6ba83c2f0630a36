#include "app/window/widgets/code_editor.h"

#include "app/figures/draw_list.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QShortcut>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerpython.h>
#include <Qsci/qscistyle.h>

namespace gg {
namespace {

constexpr int firstNoteStyle = 120; // The lexer's own styles have lower numbers.
constexpr int valueStyle = firstNoteStyle + 3, shadeMarker = 3;

/// Scintilla does not wrap a note by itself.
QStringList wrappedAt(const QString& text, qsizetype columns) {
    QStringList rows{""};
    for (const QString& word : text.split(' ')) {
        if (!rows.last().isEmpty() && rows.last().size() + word.size() >= columns) rows << " ";
        rows.last() += (rows.last().isEmpty() ? "" : " ") + word;
    }
    return rows;
}

class CudaLexer : public QsciLexerCPP {
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char* keywords(int set) const override {
        static const std::string language =
            QsciLexerCPP::keywords(1) + std::string(" constexpr nullptr size_t dim3 half float2 float3 float4 double2 "
                                                    "int2 int3 int4 uint2 uint3 uint4 uchar4");
        if (set == 1) return language.c_str();
        if (set != 2) return nullptr;
        return "__global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ __launch_bounds__ "
               "__forceinline__ __noinline__ "
               "threadIdx blockIdx blockDim gridDim warpSize __syncthreads __syncwarp __threadfence __shfl_sync "
               "__shfl_up_sync __shfl_down_sync "
               "__shfl_xor_sync __ballot_sync __any_sync __all_sync __activemask __ldg atomicAdd atomicSub atomicMin "
               "atomicMax atomicCAS atomicExch "
               "atomicInc atomicOr atomicAnd";
    }
};

} // namespace

CodeEditor::CodeEditor() {
    setAccessibleName(translated("Source code"));
    setFrameShape(QFrame::NoFrame);
    setAcceptDrops(false); // The window opens a dropped file.
    viewport()->setAcceptDrops(false);
    setUtf8(true);
    setPython(false);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setTabWidth(4);
    setWrapMode(WrapWord);
    setWrapIndentMode(WrapIndentIndented);
    // Tab indents here, so the keyboard needs another way out.
    new QShortcut(
        QKeySequence("Ctrl+Tab"), this,
        [this] {
            QKeyEvent tab(QEvent::KeyPress, Qt::Key_Tab, Qt::NoModifier);
            QCoreApplication::sendEvent(parentWidget(), &tab);
        },
        Qt::WidgetShortcut);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setMarginLineNumbers(0, true);
    setMarginWidth(1, 14);
    setAnnotationDisplay(AnnotationStandard);
    // Ctrl+D, Ctrl+L and Ctrl+T are the window's.
    for (const auto command : {QsciCommand::SelectionDuplicate, QsciCommand::LineCut, QsciCommand::LineTranspose})
        standardCommands()->find(command)->setKey(0);
}

std::string CodeEditor::contents() const {
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

void CodeEditor::setPython(bool isPython) {
    if (lexer() && isPython == isReadOnly()) return;
    const std::unique_ptr<QsciLexer> earlier(lexer());
    setLexer(isPython ? static_cast<QsciLexer*>(new QsciLexerPython(this)) : new CudaLexer(this));
    SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0"); // It does not know the compiler's macros.
    setReadOnly(isPython);
}

void CodeEditor::load(const std::string& bytes) {
    replaceAll(bytes);
    setEolMode(bytes.find("\r\n") == std::string::npos ? EolUnix : EolWindows);
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    SendScintilla(SCI_GOTOPOS, 0);
}

void CodeEditor::replaceAll(const std::string& bytes) {
    const int top = firstVisibleLine();
    const long caret = SendScintilla(SCI_GETCURRENTPOS);
    const bool wasReadOnly = isReadOnly();
    setReadOnly(false);
    SendScintilla(SCI_SETTEXT, bytes.c_str());
    setReadOnly(wasReadOnly);
    SendScintilla(SCI_SETEMPTYSELECTION, std::min<long>(caret, length()));
    setFirstVisibleLine(top);
}

void CodeEditor::setTheme(const Theme& theme) {
    using Lexer = QsciLexerCPP;
    const QFont mono = TextStyle{{}, 13, false, true}.font();
    QFont font(mono.family());
    font.setPointSizeF(13 * 72.0 / logicalDpiY()); // Scintilla knows only points.
    lexer()->setDefaultPaper(theme.card);
    lexer()->setDefaultColor(theme.ink);
    lexer()->setFont(font);
    lexer()->setPaper(theme.card);
    lexer()->setColor(theme.ink);
    const auto colour = [&](const QColor& ink, std::initializer_list<int> styles) {
        for (const int style : styles) lexer()->setColor(ink, style);
    };
    if (isReadOnly()) {
        using Python = QsciLexerPython;
        colour(theme.muted, {Python::Comment, Python::CommentBlock, Python::TripleDoubleQuotedString});
        colour(theme.accent, {Python::Keyword});
        colour(theme.good, {Python::Decorator});
        colour(theme.caution, {Python::Number, Python::DoubleQuotedString, Python::SingleQuotedString});
    } else {
        colour(theme.muted, {Lexer::Comment, Lexer::CommentLine, Lexer::CommentDoc, Lexer::CommentLineDoc,
                             Lexer::PreProcessorComment});
        colour(theme.accent, {Lexer::Keyword, Lexer::PreProcessor});
        colour(theme.good, {Lexer::KeywordSet2});
        colour(theme.caution, {Lexer::Number, Lexer::DoubleQuotedString, Lexer::SingleQuotedString});
    }
    setMarginsFont(font);
    setMarginWidth(0, framed_ ? "000" : "00000");
    setMarginsBackgroundColor(theme.card);
    setMarginsForegroundColor(theme.muted);
    SendScintilla(SCI_SETMARGINTYPEN, 1, SC_MARGIN_BACK);
    setCaretForegroundColor(theme.ink);
    setCaretLineBackgroundColor(theme.tile);
    setSelectionBackgroundColor(mixed(theme.accent, theme.card, 0.7));
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(mixed(theme.accent, theme.card, 0.8));
    setMatchedBraceForegroundColor(theme.ink);
    setUnmatchedBraceBackgroundColor(theme.card);
    setUnmatchedBraceForegroundColor(theme.bad);
    for (int tone = 0; const QColor& ink : {theme.bad, theme.caution, theme.accent}) {
        QsciStyle(firstNoteStyle + tone, "note", ink, mixed(ink, theme.card, 0.9), font).apply(this);
        markerDefine(tone == static_cast<int>(Note::Tone::Related) ? RightTriangle : Circle, tone);
        setMarkerForegroundColor(ink, tone);
        setMarkerBackgroundColor(ink, tone++);
    }
    valueColour_ = theme.selection;
    QsciStyle(valueStyle, "value", valueColour_, theme.card, font).apply(this);
    markerDefine(Background, shadeMarker);
    setMarkerBackgroundColor(mixed(theme.card, theme.series[1], 0.18), shadeMarker);
}

void CodeEditor::showNotes(std::vector<Note> notes) {
    notes_ = std::move(notes);
    placeNotes();
}

void CodeEditor::showValues(std::map<int, QString> values, int shadedLine) {
    if (values == values_ && shadedLine == shadedLine_) return;
    values_ = std::move(values);
    shadedLine_ = shadedLine;
    placeNotes();
    viewport()->update();
}

long CodeEditor::columns() const {
    const auto tenCharacters = SendScintilla(SCI_TEXTWIDTH, static_cast<unsigned long>(firstNoteStyle), "0000000000");
    return std::max(20L, 10L * (viewport()->width() - marginWidth(0) - marginWidth(1) - 8) /
                             std::max(tenCharacters + 1, 1L));
}

bool CodeEditor::fitsBeside(int line, const QString& value) const {
    return text(line - 1).size() + value.size() + 1 < columns();
}

void CodeEditor::placeNotes() {
    constexpr qsizetype mostOnALine = 3;
    clearAnnotations();
    markerDeleteAll();
    const long width = columns();
    if (shadedLine_ > 0) markerAdd(shadedLine_ - 1, shadeMarker);
    for (const auto& [line, value] : values_)
        if (line <= lines() && !fitsBeside(line, value)) annotate(line - 1, value.rightJustified(width), valueStyle);
    std::map<int, std::vector<const Note*>> byLine;
    for (const Note& note : notes_)
        if (note.line > 0) byLine[std::min(note.line, lines()) - 1].push_back(&note);
    for (auto& [line, own] : byLine) {
        std::ranges::stable_sort(own, {}, &Note::tone);
        own.resize(std::min<std::size_t>(own.size(), mostOnALine));
        QStringList rows;
        for (const Note* note : own) rows << wrappedAt("▲ " + note->text, width);
        annotate(line, rows.join('\n'), firstNoteStyle + static_cast<int>(own[0]->tone));
        markerAdd(line, static_cast<int>(own[0]->tone));
    }
}

void CodeEditor::showLine(int line) {
    setCursorPosition(line - 1, 0);
    SendScintilla(SCI_VERTICALCENTRECARET);
    setFocus();
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QsciScintilla::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) placeNotes();
    const bool isBeingEdited = hasFocus() && isUndoAvailable(); // The text must not move under the learner's typing.
    if (framed_ && !isBeingEdited) fitFrame();
}

void CodeEditor::frameLines(std::optional<std::pair<int, int>> lines) {
    framed_ = lines;
    setCaretLineVisible(!lines);
    setExtraDescent(lines && lines->second - lines->first < 8 ? 6 : 0);
    if (lines)
        fitFrame();
    else
        zoomTo(0);
    setMarginWidth(0, lines ? "000" : "00000");
    placeNotes();
}

void CodeEditor::fitFrame() {
    constexpr int largest = 3, smallest = -2; // In points, from the usual size
    constexpr int valueRoom = 8;
    const auto [first, last] = framed_.value();
    for (int zoom = largest; zoom >= smallest; --zoom) {
        zoomTo(zoom);
        long wrapped = 0;
        for (int line = first; line <= last; ++line)
            wrapped += (text(line - 1).size() + (zoom > 0 ? valueRoom : 0)) / (columns() + 1);
        const long rows = last - first + 1 + wrapped;
        if ((wrapped == 0 || zoom <= 0) && rows * textHeight(0) <= viewport()->height()) break;
    }
    const auto rowOf = [&](int line) { return SendScintilla(SCI_VISIBLEFROMDOCLINE, line - 1); };
    const long toShowWanted = wantedLine_ > 0 ? rowOf(wantedLine_) + 4 - viewport()->height() / textHeight(0) : 0;
    setFirstVisibleLine(static_cast<int>(std::max(rowOf(first), toShowWanted)));
}

void CodeEditor::keepInSight(int line) {
    if (std::exchange(wantedLine_, line) != line && framed_) fitFrame();
}

void CodeEditor::paintEvent(QPaintEvent* event) {
    QsciScintilla::paintEvent(event);
    if (values_.empty()) return;
    QPainter painter(viewport());
    QFont font = lexer()->font(0);
    font.setPointSizeF(font.pointSizeF() + static_cast<double>(SendScintilla(SCI_GETZOOM)));
    painter.setFont(font);
    painter.setPen(valueColour_);
    for (const auto& [line, value] : values_) {
        if (line > lines() || !fitsBeside(line, value)) continue;
        const auto top =
            static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, positionFromLineIndex(line - 1, 0)));
        painter.drawText(QRect(0, top, viewport()->width() - 6, textHeight(0)), Qt::AlignRight | Qt::AlignVCenter,
                         value);
    }
}

bool CodeEditor::search(const QString& text, bool forward, bool fromSelectionStart) {
    int line = 0;
    int index = 0;
    lineIndexFromPosition(
        static_cast<int>(SendScintilla(fromSelectionStart || !forward ? SCI_GETSELECTIONSTART : SCI_GETSELECTIONEND)),
        &line, &index);
    return findFirst(text, false, false, false, true, forward, line, index);
}

} // namespace gg
