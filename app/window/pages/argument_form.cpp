#include "app/window/pages/argument_form.h"

#include "app/window/model/typed_arguments.h"
#include "app/window/widgets/style.h"
#include "core/base/text.h"
#include "core/launch/snapshot.h"
#include "core/source/guess.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QScrollArea>

namespace gg {
namespace {

void setArgument(LaunchSpec& spec, const std::string& name, const std::string& text) {
    const auto found = std::ranges::find(spec.arguments, name, &Argument::name);
    (found == spec.arguments.end() ? spec.arguments.emplace_back() : *found) = {name, text};
    std::erase_if(spec.arguments, [](const Argument& argument) { return argument.spec.empty(); });
    rememberTyped(spec, "arg:" + name, text);
}

QString originText(const auto* guess) {
    if (!guess) return {};
    return guess->isFromSource ? translated("from the file") : translated("guessed");
}

/// Says what a parameter gets while its field is empty.
QString placeholderFor(const LaunchSpec& spec, std::size_t index, const Parameter& parameter) {
    const bool isVariable = !parameter.symbol.empty();
    if (!spec.captured) return isVariable ? translated("as the source sets it") : "";
    if (isVariable) return translated("as captured");
    return qi18n("as captured: {}", capturedText(*spec.captured, index, parameter));
}

/// Says how to write the kinds of argument that this kernel takes.
QString helpFor(const std::vector<Parameter>& parameters) {
    const auto takes = [&](Parameter::Kind kind) { return std::ranges::count(parameters, kind, &Parameter::kind) > 0; };
    QStringList sentences;
    if (takes(Parameter::Kind::Pointer))
        sentences << qi18n(
            "f32[N]:2*i is an array of N floats, in which element i is 2*i. An array may also be a file, "
            "as in @data.npy or @photo.png, or start within another, as in &x[16].");
    if (takes(Parameter::Kind::Aggregate)) sentences << translated("Write a struct as {N, 2.5, f32[N]:1}.");
    return sentences.join(' ');
}

} // namespace

ArgumentForm::ArgumentForm(Session& session)
    : Card(translated("Kernel")), session_(session), kernel_(new QComboBox), note_(plainLabel("caution", {}, true)),
      help_(plainLabel("small", {}, true)), rows_(new QGridLayout) {
    kernel_->setObjectName("kernelChoice");
    kernel_->setAccessibleName(translated("Kernel"));
    kernel_->setToolTip(translated("Pick a kernel, or type a template's arguments, as in sgemm<32>"));
    kernel_->setEditable(true);
    kernel_->setInsertPolicy(QComboBox::NoInsert);
    kernel_->setCompleter(nullptr);
    kernel_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    header->addWidget(kernel_, 1);
    note_->hide();

    auto* contents = new QWidget;
    contents->setObjectName("cardContents");
    auto* column = new QVBoxLayout(contents);
    column->setContentsMargins(0, 2, 4, 0);
    column->addLayout(rows_);
    column->addWidget(note_); // Under the fields, so that they stay in place when it appears
    column->addWidget(help_);
    column->addStretch();
    rows_->setColumnStretch(2, 1);
    rows_->setColumnMinimumWidth(3, fontMetrics().horizontalAdvance(translated("from the file")) * 9 / 10);
    rows_->setVerticalSpacing(4);
    rows_->setHorizontalSpacing(10);
    auto* scroll = new QScrollArea;
    scroll->setAccessibleName(qi18n("Arguments"));
    scroll->setWidget(contents);
    scroll->setWidgetResizable(true);
    contents->setAutoFillBackground(false);
    body->addWidget(scroll);

    const auto choose = [this] {
        const std::string name = kernel_->currentText().trimmed().toStdString();
        const std::string& before = session_.document.spec().kernel;
        if (name == before || (before.empty() && kernel_->count() == 1 && kernel_->itemText(0) == qt(name))) return;
        session_.document.chooseKernel(name);
    };
    connect(kernel_, &QComboBox::activated, this, choose);
    connect(kernel_->lineEdit(), &QLineEdit::returnPressed, this, choose);
    connect(&session.document, &Document::changed, this, &ArgumentForm::showSpec);
    connect(&session.runs, &Runs::changed, this, [this] {
        const auto run = session_.runs.current();
        note_->setText(run ? qt(run->launch.sourceNote) : "");
        note_->setVisible(!note_->text().isEmpty());
    });
}

ArgumentForm::Field ArgumentForm::addField(const std::string& name, const std::string& type,
                                           const std::function<void(LaunchSpec&, const std::string&)>& set) {
    const Field field{new QLineEdit, plainLabel("guess")};

    field.edit->setAccessibleName(qt(name));
    auto* typeLabel = plainLabel("small", fontMetrics().elidedText(qt(type), Qt::ElideRight, 170));
    typeLabel->setToolTip(plainTip(qt(type)));
    const auto row = static_cast<int>(fields_.size());
    for (int column = 0; QWidget* widget : std::initializer_list<QWidget*>{plainLabel("code", qt(name)), typeLabel,
                                                                           field.edit, field.mark})
        rows_->addWidget(widget, row, column++);
    connect(field.edit, &QLineEdit::editingFinished, this, [this, set, edit = field.edit] {
        if (!edit->isModified()) return;
        edit->setModified(false);
        const std::string text = edit->text().trimmed().toStdString();
        if (text.empty()) session_.document.forgetFit(); // An emptied field is guessed again.
        session_.document.edit([&](LaunchSpec& spec) { set(spec, text); });
    });
    return field;
}

void ArgumentForm::rebuild(const std::vector<Parameter>& parameters) {
    fields_.clear();
    while (const std::unique_ptr<QLayoutItem> item{rows_->takeAt(0)}) {
        item->widget()->setParent(nullptr);
        item->widget()->deleteLater();
    }
    fields_.push_back(addField("grid", translated("blocks"), [](LaunchSpec& spec, const std::string& text) {
        if (!text.empty()) spec.grid = parseAxes(text);
        spec.freeGrid.reset();
        spec.guessedGrid.reset();
        if (text.empty()) askForGrid(spec);
        rememberTyped(spec, "grid", text);
    }));
    fields_.push_back(addField("block", translated("threads"), [](LaunchSpec& spec, const std::string& text) {
        if (!text.empty()) spec.block = parseAxes(text);
        spec.guessedBlock.reset();
        if (text.empty()) askForBlock(spec);
        rememberTyped(spec, "block", text);
    }));
    for (const Parameter& parameter : parameters) {
        fields_.push_back(addField(
            parameter.name, parameter.type,
            [name = parameter.name](LaunchSpec& spec, const std::string& text) { setArgument(spec, name, text); }));
        std::vector<std::string> names;
        for (const Parameter& field :
             std::span(parameter.fields).first(std::min<std::size_t>(parameter.fields.size(), 16)))
            names.push_back(field.type + " " + field.name);
        fields_.back().edit->setToolTip(plainTip(qt(join(names, "\n"))));
    }

    say(*help_, helpFor(parameters));

    outputs_.clear();
    for (const Parameter& parameter : parameters) {
        if (parameter.kind != Parameter::Kind::Pointer || !parameter.mayBeWritten || !parameter.symbol.empty())
            continue;
        outputs_.push_back(parameter.name);
        QLineEdit* edit =
            fields_
                .emplace_back(addField(
                    parameter.name, translated("should become"),
                    [name = parameter.name](LaunchSpec& spec, const std::string& text) { spec.expect(name, text); }))
                .edit;
        edit->setAccessibleName(qi18n("What {} should become", parameter.name));
        edit->setPlaceholderText(qi18n("a[i] + b[i], @file.npy or reference(kernel)"));
        edit->setToolTip(qi18n(
            "An expression in i and the arguments, a .npy file or a picture, or a kernel that is known to be right:\n"
            "reference(NAME) for one in this file, and reference(@FILE.cu) for one in another"));
    }
}

void ArgumentForm::showSpec() {
    const LaunchSpec& spec = session_.document.spec();
    const KernelCache::Description description = session_.document.description().value_or(KernelCache::Description());
    auto parameters = description.signature.parameters;
    parameters.insert(parameters.end(), description.signature.variables.begin(), description.signature.variables.end());
    std::vector<QString> placeholders;
    for (std::size_t k = 0; k < parameters.size(); ++k)
        if (!parameters[k].isImplied) placeholders.push_back(placeholderFor(spec, k, parameters[k]));
    std::erase_if(parameters, [](const Parameter& parameter) { return parameter.isImplied; });

    QStringList kernels;
    for (const auto& name : description.kernels) kernels << qt(name);
    QStringList wanted = QStringList{qt(spec.kernel)} + kernels;
    for (const Parameter& parameter : parameters)
        wanted << qt(fmt::format("{} {} {}", parameter.type, parameter.name, parameter.mayBeWritten));
    if (std::exchange(built_, wanted) != wanted) {
        rebuild(parameters);
        kernel_->clear();
        kernel_->addItems(kernels);
        kernel_->setCurrentIndex(std::max(0, kernel_->findText(qt(spec.kernel))));
        if (!spec.kernel.empty()) kernel_->setEditText(qt(spec.kernel));
        kernel_->lineEdit()->setCursorPosition(0);
    }

    const auto show = [&](std::size_t row, const std::string& text, const QString& origin) {
        const auto [edit, mark] = fields_[row];
        if (!edit->isModified() && edit->text() != qt(text)) {
            edit->setText(qt(text));
            edit->setCursorPosition(0);
        }
        mark->setText(origin);
    };
    const auto& free = spec.freeGrid;
    show(0,
         axesText(free ? AxisExpressions{std::to_string(free->x), std::to_string(free->y), std::to_string(free->z)}
                       : spec.grid),
         originText(spec.gridGuess()));
    show(1, axesText(spec.block), originText(spec.blockGuess()));
    for (std::size_t k = 0; k < parameters.size(); ++k) {
        const auto given = std::ranges::find(spec.arguments, parameters[k].name, &Argument::name);
        show(2 + k, given == spec.arguments.end() ? "" : given->spec,
             originText(given != spec.arguments.end() && given->isGuessed ? &*given : nullptr));
        fields_[2 + k].edit->setPlaceholderText(placeholders[k]);
    }
    for (std::size_t row = 2 + parameters.size(); const std::string& output : outputs_) {
        const auto given = std::ranges::find(spec.expected, output, &Expectation::buffer);
        show(row++, given == spec.expected.end() ? "" : given->value, {});
    }
}

} // namespace gg
