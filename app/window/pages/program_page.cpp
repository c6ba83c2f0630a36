#include "app/window/pages/program_page.h"

#include "app/window/pages/program_view.h"
#include "app/window/widgets/style.h"
#include "core/base/text.h"
#include "core/capture/capture.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListView>
#include <QPlainTextEdit>
#include <QProcess>
#include <QStringListModel>

namespace gg {
namespace {

QPlainTextEdit* makeTextBox(const char* name) {
    auto* box = new QPlainTextEdit;
    box->setObjectName(name);
    box->setFont(TextStyle{{}, 12, false, true}.font());
    box->setTabChangesFocus(true);
    return box;
}

Card* cardAround(const QString& title, QWidget* contents) {
    auto* card = new Card(title);
    card->header->addStretch();
    card->body->addWidget(contents);
    return card;
}

} // namespace

ProgramPage::ProgramPage(Session& session)
    : Page(session, qi18n("Program")), files_(smallButton({})), run_(smallButton({})), arguments_(new QLineEdit),
      input_(makeTextBox("programInput")), output_(makeTextBox("programOutput")), launches_(new QListView) {
    auto* timeline = new Card(translated("Program"));
    auto* summary = new HeaderNote;
    summary->follow(session.view, [&session] {
        const auto program = session.programs.current();
        return program ? programSummary(program->timeline) : "";
    });
    connect(&session.programs, &Programs::changed, summary, qOverload<>(&QWidget::update));
    timeline->header->addWidget(summary, 1);
    timeline->body->addWidget(own(makeProgramView(session)));

    output_->setReadOnly(true);
    output_->setMaximumBlockCount(10000);
    launches_->setObjectName("launches");
    launches_->setAccessibleName(qi18n("Launches"));
    output_->setAccessibleName(qi18n("Output"));
    launches_->setUniformItemSizes(true);
    launches_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    launches_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    launches_->setTextElideMode(Qt::ElideMiddle);
    launches_->setModel(new QStringListModel(this));

    auto* lower = split("programColumns", Qt::Horizontal,
                        {{makeControls(), 26},
                         {cardAround(translated("Launches"), launches_), 38},
                         {cardAround(translated("Output"), output_), 36}});
    column_->addWidget(split("programRows", Qt::Vertical, {{timeline, 66}, {lower, 34}}));

    connect(launches_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (index.isValid() && session_.view.programView().picked != static_cast<std::size_t>(index.row()))
            session_.programs.pickLaunch(index.row());
    });
    connect(&session.view, &View::programViewChanged, this, [this] {
        if (const auto picked = session_.view.programView().picked)
            launches_->setCurrentIndex(launches_->model()->index(static_cast<int>(*picked), 0));
    });
    connect(&session.programs, &Programs::printed, this, [this](const QString& text) {
        if (!isRunning_) return;
        output_->moveCursor(QTextCursor::End);
        output_->insertPlainText(text);
    });
    connect(&session.programs, &Programs::restarted, output_, &QPlainTextEdit::clear);
    connect(&session.programs, &Programs::runWanted, this, &ProgramPage::run);
    connect(&session.programs, &Programs::changed, this, &ProgramPage::showProgram);
    connect(&session.engine, &Engine::changed, this, &ProgramPage::showStatus);
    connect(&session.document, &Document::sourceReplaced, this, [this] {
        if (std::ranges::none_of(sources_, std::bind_front(&Source::isOfSameFile, session_.document.spec().source)))
            sources_.clear();
    });
}

Card* ProgramPage::makeControls() {
    auto* card = new Card(translated("Run"));
    run_->setProperty("role", "primary");
    card->header->addStretch();

    card->header->addWidget(run_);
    files_->setToolTip(translated("Choose all of the program's source files"));
    files_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* form = new QFormLayout;
    form->setSpacing(6);
    form->addRow(translated("Sources"), files_);
    form->addRow(translated("Arguments"), arguments_);
    form->addRow(translated("Input"), input_);
    card->body->addLayout(form);
    connect(run_, &QPushButton::clicked, this, [this] {
        if (isRunning_)
            session_.engine.cancel();
        else
            run();
    });
    connect(arguments_, &QLineEdit::returnPressed, this, &ProgramPage::run);
    connect(files_, &QPushButton::clicked, this, &ProgramPage::chooseSources);
    return card;
}

void ProgramPage::chooseSources() {
    const auto paths = QFileDialog::getOpenFileNames(this, translated("The program's sources"),
                                                     qt(session_.document.spec().source.folder.string()),
                                                     translated("Sources (*.cu *.cpp *.cc *.cxx *.c)"));
    if (!paths.isEmpty()) sources_.clear();
    for (const QString& name : paths) {
        const Path path = name.toStdString();
        sources_.push_back({path.filename(), "", path.parent_path()});
    }
    showStatus();
}

void ProgramPage::run() {
    ProgramRequest request{.sources = sources_.empty() ? std::vector{session_.document.spec().source} : sources_,
                           .input = input_->toPlainText().toStdString()};
    try {
        // The open file counts as it stands in the editor.
        for (Source& source : request.sources) {
            const Source& open = session_.document.spec().source;
            if (source.isOfSameFile(open))
                source = open;
            else if (!source.folder.empty())
                source = Source::read(source.folder / source.name);
        }
    } catch (const Refusal& refusal) {
        return output_->setPlainText(qt(refusal.what()));
    }
    for (const QString& word : QProcess::splitCommand(arguments_->text()))
        request.arguments.push_back(word.toStdString());
    isRunning_ = false;
    session_.programs.run(std::move(request));
}

void ProgramPage::showProgram() {
    isRunning_ = false;
    QStringList rows;
    QString printed;
    if (const auto program = session_.programs.current()) {
        for (const std::size_t operation : program->timeline.launches) {
            const auto& launch = std::get<Launch>(program->trace.operations[operation].work);
            const std::string indent = program->timeline.depths[operation] > 0 ? "↳ " : "";
            rows << qt(fmt::format("{}  {}{}{}  {}", rows.size(), indent, launch.kernel, chevronText(launch.shape),
                                   launch.fault() ? translated("faulted") : timeText(launch.durationNs())));
        }
        printed = qt(program->trace.output).right(1 << 18);
        for (const auto& note : programNotes(program->trace)) printed += "\n▲ " + qt(note);
        if (!program->isLive && program->trace.program->sources.size() > 1 && !program->trace.program->isScript)
            sources_ = program->trace.program->sources;
    }
    static_cast<QStringListModel*>(launches_->model())->setStringList(rows);
    output_->setPlainText(printed);
    output_->moveCursor(QTextCursor::End);
}

void ProgramPage::showStatus() {
    if (session_.engine.task() == Task::RunningProgram && !std::exchange(isRunning_, true)) output_->clear();
    if (isRunning_ && !session_.engine.isBusy()) {
        isRunning_ = false;
        output_->appendPlainText(session_.engine.problem());
    }
    run_->setText(isRunning_ ? translated("Stop") : translated("Run program"));
    const bool isScript = isPython(session_.document.spec().source);
    for (QWidget* control : std::initializer_list<QWidget*>{run_, arguments_, input_})
        control->setEnabled(!isScript || !sources_.empty());
    run_->setToolTip(isScript ? translated("The window does not run Python. Use gridglass capture for that.") : "");
    QStringList names;
    for (const Source& source : sources_.empty() ? std::vector{Source{session_.document.spec().source.name}} : sources_)
        names << qt(source.name);
    files_->setText(files_->fontMetrics()
                        .elidedText(names.join(", "), Qt::ElideMiddle, std::max(files_->width(), 130) - 30)
                        .replace("&", "&&"));
}

} // namespace gg
