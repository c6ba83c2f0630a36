#include "tests/support/catch_runner.h"

#include <QApplication>
#include <QTemporaryDir>

int main(int count, char** words) {
    const QTemporaryDir settings; // The user's own are left alone.
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(folder, settings.path().toLocal8Bit());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(count, words);
    QApplication::setOrganizationName("Gridglass");
    return gg::test::runTests(count, words);
}
