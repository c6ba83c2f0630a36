#pragma once

#include "app/window/pages/page.h"

class QLineEdit;
class QProgressBar;
class QPushButton;

namespace gg {

/// Varies one thing of the launch and plots what comes of it, over the three charts of the occupancy calculator.
class SweepPage : public Page {
public:
    explicit SweepPage(Session& session);

    /// Until there is a sweep, a chart of the calculator stands for the page.
    QString sheet() const override;

    /// Takes "NAME=V1,V2,…".
    void start(const QString& variation);

    /// The ids of the facts that the three charts show.
    std::vector<std::string> facts() const;

private:
    Card* makeControls();
    /// `choice`, if there is one, picks the fact.
    Card* makeChart(const QString& title, const std::function<std::string()>& fact, QComboBox* choice = nullptr);
    std::string counter() const;
    void showNames();
    void showCounters();
    void showProgress();

    Sweeper& sweeper_;
    QComboBox *names_, *counters_;
    QLineEdit* values_;
    QPushButton* go_;
    QProgressBar* bar_;
    QLabel* status_;
    QStringList offered_; ///< What `names_` was filled for
    std::optional<std::string> chosenCounter_;
};

} // namespace gg
