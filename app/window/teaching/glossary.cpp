#include "app/window/teaching/glossary.h"

#include "app/figures/draw_list.h"
#include "core/base/error.h"
#include "core/lesson/course.h"

#include <QFileInfo>
#include <QSet>

namespace gg {

Glossary::Glossary(const std::vector<Path>& folders) {
    for (const Path& folder : folders) {
        try {
            for (const Term& term : QFileInfo::exists(qt((folder / glossaryName).string()))
                                        ? readGlossary(folder / glossaryName)
                                        : std::vector<Term>()) {
                terms_[qt(term.name).toLower()] = term;
                for (const std::string& form : term.forms) terms_[qt(form).toLower()] = term;
            }
        } catch (const Refusal& refusal) {
            problems << refusal.what();
        }
    }
    terms_.remove("");
    QStringList forms = terms_.keys();
    std::ranges::sort(forms, std::greater(), &QString::size); // "bank conflict" goes before "bank".
    for (QString& form : forms) form = QRegularExpression::escape(form);
    anyTerm_ =
        QRegularExpression("\\b(?:" + forms.join('|') + ")\\b",
                           QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
}

QString Glossary::markUp(const QString& text, bool linksTerms, const QColor& ink) const {
    QString html;
    QSet<QString> linked;
    for (bool isCode = true; const QString& piece : text.split('`')) {
        isCode = !isCode;
        if (isCode) {
            html += "<span style='font-family:\"DejaVu Sans Mono\"'>" + piece.toHtmlEscaped() + "</span>";
            continue;
        }
        qsizetype done = 0;
        for (const auto& match : anyTerm_.globalMatch(linksTerms ? piece : QString())) {
            const QString name = qt(terms_.value(match.captured().toLower()).name);
            if (name.isEmpty() || linked.contains(name)) continue;
            linked << name;
            html += piece.mid(done, match.capturedStart() - done).toHtmlEscaped() + "<a href=\"" +
                    name.toHtmlEscaped() + "\" style='color:" + ink.name() +
                    "; text-decoration:none; text-underline-style:dotted'>" + match.captured().toHtmlEscaped() + "</a>";
            done = match.capturedEnd();
        }
        html += piece.mid(done).toHtmlEscaped();
    }
    return "<div style='line-height:112%'>" + html.replace('\n', "<br>") + "</div>";
}

QString Glossary::tipFor(const QString& form) const {
    const auto found = terms_.find(form.toLower());
    return found == terms_.end()
               ? ""
               : "<p><b>" + qt(found->name).toHtmlEscaped() + "</b>: " + qt(found->meaning).toHtmlEscaped() + "</p>";
}

QString Glossary::tipAt(const QString& text, qsizetype place) const {
    for (const auto& match : anyTerm_.globalMatch(text))
        if (match.capturedStart() <= place && place < match.capturedEnd()) return tipFor(match.captured());
    return {};
}

QString Glossary::tipsFor(const QString& text) const {
    QStringList tips;
    for (const auto& match : anyTerm_.globalMatch(text)) tips << tipFor(match.captured());
    tips.removeDuplicates();
    return tips.mid(0, 4).join("");
}

QString Glossary::wholeText() const {
    QStringList entries;
    for (const QString& form : terms_.keys()) entries << tipFor(form);
    entries.removeDuplicates();
    entries.sort(Qt::CaseInsensitive);
    return entries.join("");
}

} // namespace gg
