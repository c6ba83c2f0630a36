// One request's lanes, joined to the banks of shared memory, a wavefront at a time.
#include "app/figures/figures.h"
#include "app/figures/magnify.h"
#include "app/figures/request_diagram.h"
#include "core/base/text.h"
#include "core/detail/requests.h"

namespace gg {
namespace {

class BanksPainter : RequestDiagram {
public:
    BanksPainter(const Scene& scene, const Focus& focus, const Moment& request)
        : RequestDiagram(scene, focus, request),
          use_(banksOf(places_, event_.acting, site_.bytes, site_.kind == Site::Kind::Load)),
          banksTop_(std::round(laneBox(0).bottom() + (height_ - 110) * (use_.wavefronts > 4   ? 0.34
                                                                        : use_.wavefronts > 2 ? 0.5
                                                                                              : 0.65))),
          rowHeight_(std::min(30.0, (height_ - 42 - banksTop_ - 16) / use_.wavefronts)) {}

    DrawList draw() && {
        drawHeading();
        drawLanes([&](int lane) { return colourOf(lane); },
                  [&](int lane) {
                      return qi18n("Bank {}, wavefront {}{}", bankOf(lane), use_.wavefrontOf[lane] + 1,
                                   sharers(lane) > 1 ? i18n(", with {} on one word", counted(sharers(lane), "lane"))
                                                     : "");
                  });
        for (int bank = 0; bank < bankCount; ++bank) {
            const QRectF box(bankBox(bank).left(), banksTop_, bankBox(bank).width(), 14);
            list_.fill(box.adjusted(0, 0, 0, 3 + std::ceil(rowHeight_ * use_.wavefronts)),
                       mixed(theme_.track, theme_.card, 0.45), 3);
            if (box.width() >= 13 || bank % 4 == 0)
                list_.text(box.adjusted(-3, 0, 3, 0), QString::number(bank), {theme_.muted, box.width() > 20 ? 11 : 9},
                           Qt::AlignHCenter);
        }
        for (const bool isServed : {false, true})
            forEachLane(event_.acting, [&](int lane) {
                if ((use_.wavefrontOf[lane] == request_.wavefront) == isServed) drawWords(lane, isServed);
            });
        drawSummary();
        return std::move(list_);
    }

private:
    QRectF bankBox(int bank) const { return columnBox(bank, bankCount); }
    int bankOf(int lane) const { return static_cast<int>(places_[lane] / 4 % bankCount); }

    int sharers(int lane) const {
        return std::popcount(lanesWhere(event_.acting, [&](int other) {
            return places_[other] / 4 == places_[lane] / 4 && use_.wavefrontOf[other] == use_.wavefrontOf[lane];
        }));
    }

    QColor served() const { return mixed(theme_.series[0], theme_.card, 0.76); }
    QColor waiting() const { return mixed(theme_.series[1], theme_.card, 0.15); }
    QColor colourOf(int lane) const {
        if (use_.wavefrontOf[lane] != request_.wavefront)
            return use_.wavefrontOf[lane] < request_.wavefront ? served() : waiting();
        return theme_.series[sharers(lane) > 1 ? 2 : 0];
    }

    void drawWords(int lane, bool isServed) {
        const QRectF first = bankBox(bankOf(lane));
        const QRectF last = bankBox(std::min(bankCount - 1, bankOf(lane) + (site_.bytes - 1) / 4));
        list_.fill({first.left() + 1, banksTop_ + 15 + use_.wavefrontOf[lane] * rowHeight_,
                    last.right() - first.left() - 2, rowHeight_ - (rowHeight_ >= 3 ? 1 : 0)},
                   colourOf(lane), rowHeight_ > 6 ? 2 : 0);
        join(lane, {(first.left() + last.right()) / 2, banksTop_},
             isServed ? colourOf(lane) : mixed(colourOf(lane), theme_.card, 0.4), isServed ? 1.6 : 1);
    }

    QString verdictOn(int conflicts) const {
        const Widening& wide = scene_.run.widenings[event_.site];
        if (conflicts > 0 && conflictsOnceWidened(focus_.detail, event_, wide.bytes) == 0)
            return scene_.run.machine ? qi18n("no real conflict: ptxas widens it to {} B", wide.bytes)
                                      : qi18n("no real conflict: ptxas likely widens it to {} B", wide.bytes);
        if (conflicts > 0 && scene_.run.machine && wide.isAbsorbed && wide.bytes == 0)
            return translated("no real conflict: ptxas removes it");
        if (conflicts > 0) return qt(counted(conflicts, "conflict"));
        const bool sharesWord = lanesWhere(event_.acting, [&](int lane) { return sharers(lane) > 1; }) != 0;
        if (sharesWord && site_.kind == Site::Kind::Load) return translated("no conflict: a word is broadcast");
        if (sharesWord) return translated("no conflict: lanes share a word");
        if (use_.least > 1) return translated("no conflict: a wavefront moves 128 B");
        return translated("no conflict");
    }

    void drawSummary() {
        const int conflicts = use_.wavefronts - use_.least;
        const QRectF row(0, height_ - 38, width_, 18);
        list_.text(row, qi18n("Wavefront {} of {}", request_.wavefront + 1, use_.wavefronts), {theme_.ink, 12, true});
        list_.text(row.adjusted(134, 0, 0, 0), verdictOn(conflicts), {conflicts > 0 ? theme_.caution : theme_.good, 12},
                   Qt::AlignRight);
        list_.keys({0, height_ - 18, width_, 18},
                   {{theme_.series[0], translated("now")},
                    {theme_.series[2], translated("broadcast")},
                    {served(), translated("served")},
                    {waiting(), translated("waiting")}},
                   translated("lanes above, banks below"), theme_.muted);
    }

    BankUse use_;
    double banksTop_, rowHeight_;
};

} // namespace

DrawList banksFigure(const Scene& scene) {
    const auto focus = focusOf(scene.run, scene.view);
    if (!focus) return noticeFigure(scene, whyNoFocus(scene.run, scene.view));
    const Moment* request = focus->request([](const Event& event) { return areaOf(event.first) == SharedArea; });
    if (!request) return noticeFigure(scene, translated("This warp does not use shared memory."));
    return drawMagnified(scene, RequestDiagram::clearSize,
                         [&](const Scene& it) { return BanksPainter(it, *focus, *request).draw(); });
}

} // namespace gg
