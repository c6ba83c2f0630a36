#include "app/window/arguments_dialog.h"

#include "app/window/style.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace gg {

void askForArguments(Session& session, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Kernel and arguments");
    auto* kernel = new QLineEdit(qt(session.spec().kernel));
    kernel->setPlaceholderText("Optional when the file has one");
    auto* arguments = new QPlainTextEdit;
    arguments->setFont(TextStyle{{}, 12, false, true}.font());
    arguments->setTabChangesFocus(true);
    for (const auto& [name, spec] : session.spec().arguments)
        arguments->appendPlainText(qt(name.empty() ? spec : fmt::format("{}={}", name, spec)));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

    auto* form = new QFormLayout(dialog);
    form->addRow("&Kernel", kernel);
    form->addRow("&Arguments", arguments);
    form->addRow(
        "",
        plainLabel("note", "One to a line, by position or as NAME=…\nA buffer: f32[1024]:i%7    A scalar: 2*block.x"));
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &session, [&session, kernel, arguments] {
        session.edit([&](LaunchSpec& spec) {
            spec.kernel = kernel->text().trimmed().toStdString();
            spec.arguments.clear();
            for (const auto& line : arguments->toPlainText().split('\n'))
                if (!line.trimmed().isEmpty()) spec.arguments.push_back(parseArgument(line.toStdString()));
        });
    });
    dialog->resize(520, 320);
    dialog->open();
}

} // namespace gg
