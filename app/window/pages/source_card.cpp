#include "app/window/pages/source_card.h"

#include "app/figures/focus.h"
#include "app/figures/lesson_place.h"
#include "app/figures/notes_figure.h"
#include "app/window/pages/run_summary.h"
#include "app/window/widgets/code_editor.h"
#include "app/window/widgets/dialogs.h"
#include "app/window/widgets/style.h"
#include "core/compile/compiler.h"

#include <QDir>
#include <QLineEdit>
#include <QMessageBox>
#include <QToolButton>

namespace gg {

SourceCard::SourceCard(Session& session)
    : Card(translated("Code")), session_(session), editor_(new CodeEditor), summary_(new RunSummary(session)),
      notice_(describedLabel("caution", translated("About the file"))),
      reload_(smallButton(translated("Load that version"))), save_(smallButton(translated("Save"))) {
    header->addWidget(status_, 1);
    header->addSpacing(8);
    header->addWidget(save_);
    auto* row = new QHBoxLayout;
    row->addWidget(notice_, 1);
    row->addWidget(reload_);
    body->addLayout(row);
    body->addWidget(editor_, 1);
    body->addWidget(makeSearchBar());
    body->addWidget(summary_);
    notify({});

    // One key may change the text several times. No typist is so fast that waiting for the next key would pay.
    for (auto [timer, milliseconds] : {std::pair{&typing_, 0}, {&settling_, 100}}) {
        timer->setSingleShot(true);
        timer->setInterval(milliseconds);
    }
    connect(editor_, &QsciScintilla::textChanged, &typing_, qOverload<>(&QTimer::start));
    connect(&typing_, &QTimer::timeout, this, &SourceCard::commit);
    // Other editors save in several steps. They often replace the file, which shows only as a change of its folder.
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settling_, qOverload<>(&QTimer::start));
    connect(&settling_, &QTimer::timeout, this, &SourceCard::checkFile);
    connect(save_, &QPushButton::clicked, this, &SourceCard::save);
    connect(reload_, &QPushButton::clicked, this, [this] {
        editor_->replaceAll(session_.document.savedText());
        notify({});
    });
    connect(&session.document, &Document::sourceReplaced, this, [this] {
        const Source& source = session_.document.spec().source;
        if (isPython(source) != editor_->isReadOnly()) {
            editor_->setPython(isPython(source));
            editor_->setTheme(session_.view.theme());
        }
        editor_->load(source.text);
        notify(isPython(source) ? translated("To change this kernel, edit your script and record it again.") : "");
        if (source.prebuilt) editor_->setFirstVisibleLine(std::max(0, source.prebuilt->line - 2));
        frameKernel();
    });
    connect(&session.document, &Document::annotated, this, &SourceCard::showProblem);
    connect(&session.view, &View::changed, this, &SourceCard::showValues);
    connect(&session.document, &Document::changed, this, &SourceCard::showSpec);
    connect(&session.engine, &Engine::changed, this, &SourceCard::showProblem);
    connect(&session.findings, &Findings::changed, this, &SourceCard::showProblem);
    // The page may only now be coming into view, and the editor must have its size first.
    connect(
        &session.findings, &Findings::lineWanted, this,
        [this](int line) {
            if (line > 0) editor_->showLine(line);
        },
        Qt::QueuedConnection);
    connect(&session.view, &View::themeChanged, this, [this] {
        editor_->setTheme(session_.view.theme());
        showSpec();
    });
    session.document.mayDropEdits = [this] { return mayLeave(); };
}

QWidget* SourceCard::makeSearchBar() {
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins({});
    sought_ = new QLineEdit;
    sought_->setPlaceholderText(qi18n("Find"));
    sought_->setAccessibleName(qi18n("Find"));
    auto* outcome = plainLabel("note");
    const auto search = [this, outcome](bool forward, bool again) {
        outcome->setText(sought_->text().isEmpty() || editor_->search(sought_->text(), forward, again)
                             ? ""
                             : translated("not found"));
    };
    row->addWidget(sought_, 1);
    row->addWidget(outcome);
    const auto addButton = [&](const QString& text, const QKeySequence& keys, const std::function<void()>& act) {
        auto* button = new QToolButton;
        button->setText(text);
        button->setShortcut(keys);
        connect(button, &QToolButton::clicked, this, act);
        row->addWidget(button);
    };
    addButton(translated("Previous"), QKeySequence("Shift+F3"), [search] { search(false, false); });
    addButton(translated("Next"), Qt::Key_F3, [search] { search(true, false); });
    addButton(translated("Close"), {}, [this, bar] {
        bar->hide();
        editor_->setFocus();
    });
    connect(sought_, &QLineEdit::textEdited, this, [search] { search(true, true); });
    connect(sought_, &QLineEdit::returnPressed, this, [search] { search(true, false); });
    bar->hide();
    return bar;
}

void SourceCard::startSearch() {
    sought_->parentWidget()->show();
    if (editor_->hasSelectedText()) sought_->setText(editor_->selectedText());
    sought_->selectAll();
    sought_->setFocus();
}

/// Empty for the source of a trace or a lesson, which is not the user's to overwrite.
Path SourceCard::file() const {
    const Source& source = session_.document.spec().source;
    const Path path = source.folder / source.name;
    std::error_code unknown;
    const bool isOurs = weakly_canonical(path, unknown)
                            .string()
                            .starts_with(weakly_canonical(dataPath("resources"), unknown).string() + "/");
    return source.folder.empty() || isOurs ? Path() : path;
}

void SourceCard::commit() {
    typing_.stop();
    session_.document.editSource(editor_->contents());
}

void SourceCard::setInLesson(bool isInLesson) {
    isInLesson_ = isInLesson;
    summary_->setTellsProblems(isInLesson);
    frameKernel();
    showSpec();
    showProblem();
}

void SourceCard::awaitEdit(int line, bool takesAnyEdit) {
    editor_->keepInSight(line);
    summary_->setAwaitsEdit(takesAnyEdit);
}

void SourceCard::frameKernel() {
    const LaunchSpec& spec = session_.document.spec();
    framedKernel_ = spec.kernel;
    editor_->frameLines(isInLesson_ ? std::optional(linesOfLesson(spec)) : std::nullopt);
}

void SourceCard::showValues() {
    const auto run = session_.runs.current();
    const ViewState& view = session_.view.state();
    const PageNeeds& needs = session_.view.needs();
    const LaunchSpec& spec = session_.document.spec();
    const bool isOfText = isInLesson_ && run && run->source().text == spec.source.text;
    const ThreadWork* work = isOfText && needs.showsValues ? run->work(view) : nullptr;
    std::map<int, QString> values;
    int shaded = 0;
    for (const ThreadWork::Result& result : work ? std::span(work->results) : std::span<const ThreadWork::Result>())
        if (result.line > 0) values.try_emplace(result.line, result.text());
    if (const auto stepped = isOfText && needs.showsSteps ? session_.stepping.current() : nullptr)
        if (const StepScene scene(*stepped, view.step, session_.view.theme(), {}); scene.spot.file == 0)
            shaded = scene.spot.line;
    if (const auto focus = isOfText && needs.showsLanes ? focusOf(*run, view) : std::nullopt)
        shaded = focus->step().line;
    editor_->showValues(std::move(values), shaded);

    QString status = qt(spec.source.name) + (session_.document.hasEdits() ? translated(" · edited") : "");
    if (const gg::Shape* shape = work ? &run->launch.shape : nullptr)
        status =
            qi18n("values of {}", shape->grid.volume() == 1 ? threadText(*shape, work->thread)
                                                            : threadText(*shape, work->thread, shownBlock(*run, view)));
    status_->setText(status, work ? session_.view.theme().selection : session_.view.theme().muted);
}

void SourceCard::showSpec() {
    const LaunchSpec& spec = session_.document.spec();
    showValues();
    if (spec.kernel != framedKernel_ && !session_.document.hasEdits()) frameKernel();
    save_->setVisible(!isInLesson_ && !isPython(spec.source));
    const QString path = qt(file().string());
    save_->setText(path.isEmpty() ? translated("Save as…") : translated("Save"));
    save_->setEnabled(session_.document.hasEdits() || path.isEmpty());
    if (!watcher_.files().contains(path)) {
        if (const auto watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
            watcher_.removePaths(watched);
        if (QFileInfo::exists(path)) watcher_.addPaths({path, QFileInfo(path).path()});
    }

    const auto draft = session_.document.hasEdits() ? std::optional(spec.source.text) : std::nullopt;
    if (std::exchange(drafted_, draft) == draft) return;
    try {
        if (draft)
            drafts_.keep(spec, session_.document.savedText());
        else
            drafts_.discard();
    } catch (const Refusal& refusal) {
        notify(qi18n("These edits would not survive a crash: {}", refusal.what()));
    }
}

void SourceCard::showProblem() {
    using enum CodeEditor::Note::Tone;
    if (session_.engine.isBusy()) return;
    const std::string& name = session_.document.spec().source.name;
    std::vector<CodeEditor::Note> notes;
    for (const auto& [line, isError, message] : diagnosticsIn(session_.engine.problem().toStdString(), name))
        if (isError) notes.push_back({line, Wrong, qt(message)});
    const auto& findings = session_.findings.all();
    for (const Finding& finding : findings) {
        // Advice would only hide the mistakes, or give a lesson's answer away.
        if (finding.isAdvice() && (isInLesson_ || !findings[0].isAdvice())) break;
        if (finding.file == name)
            notes.push_back({finding.line, finding.isAdvice() ? Caution : Wrong,
                             qt(finding.message) + ' ' + qi18n("Fix: {}", finding.fix)});
        for (const auto& [place, label] : finding.marks)
            if (place.file == name && place != finding.marks[0].place)
                notes.push_back({place.line, Related, qt(label)});
    }
    for (const auto& [subject, text] : calloutsOf(session_.document.spec()))
        if (subject.kind == Subject::Kind::Line && subject.index <= editor_->lines() && !text.isEmpty())
            notes.push_back({static_cast<int>(subject.index), Related, text});
    editor_->showNotes(std::move(notes));
}

void SourceCard::notify(const QString& text, bool offersReload) {
    notice_->setText(text);
    notice_->setVisible(!text.isEmpty());
    reload_->setVisible(offersReload);
}

void SourceCard::checkFile() {
    if (file().empty() || !QFileInfo::exists(qt(file().string()))) return;
    try {
        std::string text = Source::read(file()).text;
        if (text == session_.document.savedText()) return showSpec();
        commit();
        if (session_.document.hasEdits())
            notify(translated("The file has changed on disk. Saving will replace that version with yours."), true);
        else
            editor_->replaceAll(text);
        session_.document.noteSaved(std::move(text));
        commit();
    } catch (const Refusal& refusal) {
        notify(qt(refusal.what()));
    }
}

bool SourceCard::save() { return file().empty() ? saveAs() : saveTo(file()); }

bool SourceCard::saveAs() {
    const QString suggested =
        file().empty() ? QDir::home().filePath(qt(session_.document.spec().source.name)) : qt(file().string());
    const QString path =
        askWhereToSave(this, translated("Save the source"), suggested, translated("Sources (*.cu *.cuh *.ptx)"));
    return !path.isEmpty() && saveTo(path.toStdString());
}

bool SourceCard::saveTo(const Path& path) {
    commit();
    try {
        session_.document.saveSource(path);
        notify({});
        return true;
    } catch (const std::exception& error) {
        showWarning(this, qt(error.what()));
        return false;
    }
}

bool SourceCard::mayLeave() {
    commit();
    if (!session_.document.hasEdits()) return true;
    QMessageBox question(QMessageBox::Question, "Gridglass",
                         qi18n("Save your edits to {}?", session_.document.spec().source.name),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    if (answer != QMessageBox::Discard) return answer == QMessageBox::Save && save();
    drafts_.discard();
    return true;
}

bool SourceCard::recover(const Source& source) {
    auto draft = drafts_.adoptOrphan(source);
    if (!draft) return false;
    const std::string edited = std::exchange(draft->spec.source.text, draft->savedText);
    session_.runs.open(draft->spec);
    editor_->replaceAll(edited);
    commit();
    notify(translated("These edits were not saved when Gridglass last ended. Undo takes them back."));
    checkFile();
    return true;
}

} // namespace gg
