#include "app/window/widgets/style.h"

#include "app/figures/draw_list.h"
#include "app/window/widgets/flat_icons.h"
#include "app/window/widgets/wrapping_label.h"

#include <QApplication>
#include <QPainter>
#include <QPushButton>
#include <QRegularExpression>
#include <QStyle>
#include <QToolTip>

namespace gg {

void applyTheme(const Theme& theme) {
    QPalette palette(theme.card, theme.page);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.ink);
        palette.setColor(QPalette::Disabled, role, mixed(theme.muted, theme.card, 0.35));
    }
    palette.setColor(QPalette::Base, theme.card);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, theme.card);
    QApplication::setStyle(new FlatIconStyle(theme));
    QApplication::setPalette(palette);
    QApplication::setFont(TextStyle{{}, 13}.font());

    QString sheet = qt(readFile(dataPath("resources/window.qss")));
    const std::map<QString, QColor> colours{{"page", theme.page},      {"card", theme.card}, {"border", theme.border},
                                            {"track", theme.track},    {"ink", theme.ink},   {"muted", theme.muted},
                                            {"accent", theme.accent},  {"good", theme.good}, {"bad", theme.bad},
                                            {"caution", theme.caution}};
    for (const auto& [name, colour] : colours)
        sheet.replace("@" + name + "-tint", mixed(colour, theme.card, 0.87).name()).replace("@" + name, colour.name());
    qApp->setStyleSheet(sheet.replace("@icons", qt(dataPath("resources/icons").string())));
}

QLabel* plainLabel(const char* role, const QString& text, bool wraps) {
    QLabel* label = wraps ? new WrappingLabel : new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    label->setText(text);
    return label;
}

QLabel* describedLabel(const char* role, const QString& description) {
    QLabel* label = plainLabel(role, {}, true);
    label->setAccessibleDescription(description);
    return label;
}

QString shortened(const QString& text) {
    constexpr int longest = 1500;
    return text.size() > longest ? text.left(longest) + "…" : text;
}

void say(QLabel& label, const QString& text) {
    label.setText(shortened(text));
    label.setHidden(text.isEmpty());
}

void setRole(QWidget& widget, const char* role) {
    if (widget.property("role") == role) return;
    widget.setProperty("role", role);
    widget.style()->polish(&widget);
    QEvent change(QEvent::StyleChange); // Only this brings the new role's padding.
    QApplication::sendEvent(&widget, &change);
}

QString plainTip(const QString& text) {
    if (text.isEmpty()) return {};
    return QString(text.size() < 90 ? "<p style='white-space:pre'>" : "<p style='white-space:pre-wrap'>") +
           text.toHtmlEscaped() + "</p>";
}

QString unbroken(const std::string& sentence) {
    static const QRegularExpression gap(
        R"((?<=\d) (?=[nµm]?s\b|[KMG]?i?B\b|[×=])|(?<=[×=]|SM) (?=\d)|(?<=,) (?=\d+>>>))");
    return qt(sentence).replace(gap, QChar(QChar::Nbsp));
}

QPushButton* smallButton(const QString& text, const QString& tip) {
    auto* button = new QPushButton(text);

    button->setProperty("isSmall", true);
    button->setToolTip(tip);
    return button;
}

QIcon glyphIcon(Glyph glyph, const QColor& colour) {
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(32, 32);
    painter.scale(glyph == Glyph::Start || glyph == Glyph::Back ? -4 : 4, 4);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    const auto triangle = [&](double left, double right, double half) {
        painter.drawPolygon(QPolygonF({{left, -half}, {right, 0}, {left, half}}));
    };
    if (glyph == Glyph::Play) {
        triangle(-4, 7, 6.5);
    } else if (glyph == Glyph::Pause) {
        painter.drawRect(-5, -6, 4, 12);
        painter.drawRect(1, -6, 4, 12);
    } else if (glyph == Glyph::Start || glyph == Glyph::End) {
        triangle(-5, 3, 5);
        painter.drawRect(3, -5, 2, 10);
    } else {
        painter.setPen(QPen(colour, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(QPolygonF({{-2, -4.5}, {2.5, 0}, {-2, 4.5}}));
    }
    return pixmap;
}

} // namespace gg
