// The selected warp's requests in their order, to pick one from.
#include "app/figures/figures.h"
#include "app/figures/focus.h"

namespace gg {
namespace {

class RequestsPainter {
public:
    RequestsPainter(const Scene& scene, const Focus& focus) : scene_(scene), focus_(focus) {}

    DrawList draw() const {
        std::vector<const Moment*> requests;
        for (const Moment& moment : focus_.moments())
            if (moment.event >= 0 && moment.wavefront == 0) requests.push_back(&moment);
        if (requests.empty()) return noticeFigure(scene_, translated("This warp touches no memory."));

        const Theme& theme = scene_.theme;
        const double pitch = std::min(170.0, (scene_.size.width() - 4) / static_cast<double>(requests.size()));
        const Moment* current = focus_.request([](const Event&) { return true; });
        DrawList list;
        const bool standsAlone = scene_.size.height() > 70;
        const double height = standsAlone ? std::min(scene_.size.height() - 30, 90.0) : scene_.size.height() - 6;
        if (standsAlone)
            list.keys({2, height + 10, scene_.size.width() - 4, 18},
                      {{theme.series[0], translated("load")},
                       {theme.series[1], translated("store or atomic")},
                       {theme.series[2], translated("not global memory")}},
                      translated("pale: to come"), theme.muted);
        for (int k = 0; const Moment* request : requests) {
            const Event& event = focus_.events()[request->event];
            const double left = std::round(2 + k * pitch);
            const QRectF box(left, 3, std::round(2 + ++k * pitch) - left - (pitch > 5 ? 2 : 0), height);
            const QColor colour = mixed(colourOf(event), theme.card, request->event > current->event ? 0.72 : 0.15);
            list.fill(box, colour, pitch > 12 ? 4 : 0);
            if (pitch > 70)
                list.text(box.adjusted(3, 0, -3, 0), focus_.describe(event), {inkOn(colour), 11}, Qt::AlignHCenter);
            if (request->event == current->event)
                list.frame(box.adjusted(-1, -1, 1, 1), theme.ink, 2, pitch > 12 ? 5 : 1);
        }
        list.pick = [requests, pitch, focus = focus_](QPointF point) {
            const Moment& request = *requests[std::clamp<std::ptrdiff_t>(static_cast<int>((point.x() - 2) / pitch), 0,
                                                                         std::ssize(requests) - 1)];
            return Hit{.tip = qi18n("Line {}: ", focus.path()[request.step].line) +
                              focus.describe(focus.events()[request.event]),
                       .act = [time = request.timeNs](ViewState& view) { view.playheadNs = time; },
                       .followsDrag = true};
        };
        return list;
    }

private:
    QColor colourOf(const Event& event) const {
        if (areaOf(event.first) < OtherGlobalArea) return scene_.theme.series[2];
        return scene_.theme.series[focus_.detail.sites[event.site].kind == Site::Kind::Load ? 0 : 1];
    }

    const Scene& scene_;
    const Focus& focus_;
};

} // namespace

DrawList requestsFigure(const Scene& scene) { return drawFocused<RequestsPainter>(scene); }

} // namespace gg
