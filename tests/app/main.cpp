#include "tests/support/catch_runner.h"

#include <QApplication>
#include <QTemporaryDir>

#include <memory>

int main(int count, char** words) {
    const QTemporaryDir settings; // The user's own are left alone.
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(folder, settings.path().toLocal8Bit());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const bool hasWidgets = count < 2 || words[1] != std::string_view("[model]");
    const auto application = hasWidgets ? std::unique_ptr<QGuiApplication>(new QApplication(count, words))
                                        : std::make_unique<QGuiApplication>(count, words);
    QApplication::setOrganizationName("Gridglass");
    return gg::test::runTests(count, words);
}
