#include "tests/support/catch_runner.h"

#include <QApplication>
#include <QTemporaryDir>

int main(int count, char** words) {
    const QTemporaryDir settings; // The user's own are left alone.
    qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(count, words);
    QApplication::setOrganizationName("Gridglass");
    return gg::test::runTests(count, words);
}
