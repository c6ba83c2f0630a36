#pragma once

#include <QFileDialog>

namespace gg {

/// A name without an ending gets the suggested one's. Empty if the user cancels.
inline QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggested, const QString& filter) {
    QFileDialog dialog(parent, title, suggested, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggested).suffix());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

} // namespace gg
