#pragma once

#include <QString>

class QWidget;

namespace gg {

/// A name without an ending gets the suggested one's. The result is empty if the user cancels.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggested, const QString& filter);

/// Opens a message box with plain text, and returns at once.
void showWarning(QWidget* parent, const QString& message);

} // namespace gg
