#include "app/window/widgets/dialogs.h"

#include <QFileDialog>
#include <QMessageBox>

namespace gg {

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggested, const QString& filter) {
    QFileDialog dialog(parent, title, suggested, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggested).suffix());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

void showWarning(QWidget* parent, const QString& message) {
    auto* box = new QMessageBox(QMessageBox::Warning, "Gridglass", message, QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace gg
