#include "app/page/block_tips.h"

namespace gg::page {
namespace {

/// Takes the numbers out of a text, and leaves a tab for each. Zeros in front of a number stay in the text.
QString formOf(const QString& text, std::vector<std::int64_t>& numbers) {
    constexpr int mostDigits = 9;
    const auto isDigitAt = [&](qsizetype k) { return k < text.size() && text[k] >= '0' && text[k] <= '9'; };
    QString form;
    for (qsizetype k = 0; k < text.size();) {
        if (!isDigitAt(k) || (text[k] == '0' && isDigitAt(k + 1))) {
            form += text[k++];
            continue;
        }
        std::int64_t& number = numbers.emplace_back();
        for (int digits = 0; digits < mostDigits && isDigitAt(k); ++digits)
            number = 10 * number + text[k++].digitValue();
        form += '\t';
    }
    return form;
}

} // namespace

Json blockTipsOf(const Run& run, std::int64_t stride) {
    QStringList forms;
    NumberTable rows;
    for (std::int64_t block = 0; block < run.schedule.blockCount(); block += stride) {
        std::vector<std::int64_t> row{run.launch.blocks[block].sm, 0};
        const QString form = formOf(blockHit(run, block).tip, row);
        if (!forms.contains(form)) forms << form;
        row[1] = forms.indexOf(form);
        rows.add(row);
    }
    Json tips{{"stride", stride}, {"forms", Json::array()}, {"rows", rows.columns()}};
    for (const QString& form : forms) tips["forms"].push_back(jsonOf(form));
    return tips;
}

} // namespace gg::page
