#pragma once

#include "core/lesson/glossary.h"

#include <QColor>
#include <QHash>
#include <QRegularExpression>

namespace gg {

/// Finds the terms of the lesson folders' glossaries in any text. All that it returns is HTML, with the text escaped.
class Glossary {
public:
    explicit Glossary(const std::vector<Path>& folders);

    /// Takes plain text in which backticks mark code. If asked to, it links each term where it first occurs.
    QString markUp(const QString& text, bool linksTerms, const QColor& ink) const;
    /// These give nothing if there is no such term.
    QString tipFor(const QString& form) const;
    QString tipAt(const QString& text, qsizetype place) const;
    QString tipsFor(const QString& text) const;
    QString wholeText() const;

    QStringList problems; ///< Why files were left out

private:
    QHash<QString, Term> terms_; ///< By each form, in lower case
    QRegularExpression anyTerm_;
};

} // namespace gg
