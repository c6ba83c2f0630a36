#include "app/page/html.h"

#include "app/figures/text.h"
#include "core/base/files.h"

#include <QCryptographicHash>

namespace gg::page {

std::string playerScript() {
    std::string script = "const styleText = " + embeddedJson(readFile(dataPath("resources/page/style.css"))) + ";\n";
    for (const char* part :
         {"elements", "film", "paint", "screen", "transport", "stage", "code", "trace", "lesson", "player"})
        script += readFile(dataPath("resources/page") / (std::string(part) + ".js"));
    return script;
}

std::string embeddedJson(const Json& json) {
    return QByteArray::fromStdString(jsonText(json)).replace("<", "\\u003c").toStdString();
}

std::string escapedHtml(const std::string& text) { return qt(text).toHtmlEscaped().toStdString(); }

std::string htmlDocument(const std::string& title, const std::string& style, const std::string& body,
                         const std::string& script) {
    const QByteArray hash = QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64();
    return fmt::format(
        R"(<!doctype html>
<html lang="{}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Gridglass">
<link rel="icon" href="data:image/svg+xml;base64,{}">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}
<script type="module">{}</script>
</body>
</html>
)",
        // TRANSLATORS: This is the code of the language, for browsers.
        escapedHtml(translated("en")), hash.toStdString(),
        QByteArray::fromStdString(readFile(dataPath("resources/icons/gridglass.svg"))).toBase64().toStdString(),
        escapedHtml(title), style, body, script);
}

std::string htmlOf(const Json& page) {
    return htmlDocument(
        page.at("title"),
        fmt::format("body {{ margin: 0; background: {}; }}", page.at("colours").at("page").get<std::string>()),
        fmt::format("<main></main>\n<noscript>{}</noscript>\n<script type=\"application/json\">{}</script>",
                    escapedHtml(translated("This page needs JavaScript to draw its figures.")), embeddedJson(page)),
        playerScript() +
            "play(document.querySelector('main'), JSON.parse(document.querySelector('body > script').text));\n");
}

} // namespace gg::page
