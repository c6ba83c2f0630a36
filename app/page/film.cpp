#include "app/page/film.h"

#include "app/page/reel.h"
#include "app/page/targets.h"
#include "core/base/numbers.h"

#include <QRegularExpression>

#include <bit>
#include <deque>

namespace gg::page {
namespace {

constexpr int narrowWidth = 374, noNumber = -1;
constexpr double usualWork = 5e6, usualBytes = 120e3;

/// The window's tips say what a click does, and on a page some clicks do nothing.
QString withoutClickHint(QString tip) {
    // TRANSLATORS: This is the word that such a hint starts with.
    static const QRegularExpression hint("(^|\\s)" + QRegularExpression::escape(translated("Click")) + "\\b.*");
    return tip.remove(hint).trimmed();
}

/// About so many of the playheads, evenly spread, with the first and the last.
std::vector<double> thinnedTo(const std::vector<double>& all, std::size_t count) {
    if (all.size() <= count) return all;
    std::vector<double> few;
    for (std::size_t k = 0; k < count; ++k) few.push_back(all[k * (all.size() - 1) / (count - 1)]);
    return few;
}

class Shoot {
public:
    Shoot(const Storyboard& board, const Camera& camera, Packs& packs)
        : board_(board), camera_(camera), search_({}), reel_(packs) {
        layOut();
        takeFor(board.start);
    }

    Json film() && {
        shoot(takes_[0], playheadIn(board_.start));
        if (camera_.effort > 0) {
            shootFirstTake();
            shootMenu();
            shootClicks();
        }
        return written();
    }

private:
    /// The frames of one selection.
    struct Take {
        ViewState view;
        std::map<double, Json> frames;
        bool isWhole = false, isInMenu = false;
    };
    /// All of a view that tells takes apart.
    using Key = std::tuple<std::optional<BlockId>, int, int, int, std::int64_t, int, std::optional<steps::Node>,
                           std::optional<steps::Cell>, QString>;
    /// A tip, and what a click leads to: a take, a playhead, and a block.
    using Answer = std::tuple<QString, int, std::optional<double>, std::int64_t>;

    void layOut() {
        size_ = camera_.wideSize.value_or(QSize(narrowWidth, -static_cast<int>(cardGap)));
        for (const Panel& panel : board_.panels) {
            if (camera_.wideSize) {
                boxes_.push_back(panel.boxIn({{}, size_}));
            } else {
                boxes_.emplace_back(0, size_.height() + cardGap, narrowWidth, panel.narrowHeight);
                size_.setHeight(boxes_.back().bottom());
            }
        }
        search_ = TargetSearch(size_);
    }

    static Key keyOf(const ViewState& view) {
        const Selection& selection = view.selection;
        const ElementId element = selection.element.value_or(ElementId{noNumber});
        const Pick pick = view.step.pick.value_or(Pick());
        return {selection.block,  selection.warp, selection.lane, element.buffer, element.index,
                view.step.thread, pick.node,      pick.cell,      pick.name};
    }

    double playheadIn(const ViewState& view) const {
        return board_.clock == Storyboard::Clock::Steps ? playheadOf(view.step.position) : view.playheadNs;
    }

    int takeFor(const ViewState& view) {
        constexpr std::size_t mostTakes = 2000;
        const Key key = keyOf(view);
        if (const auto known = takeNumbers_.find(key); known != takeNumbers_.end()) return known->second;
        if (takes_.size() >= mostTakes) return noNumber;
        takes_.push_back({view});
        return takeNumbers_[key] = static_cast<int>(takes_.size()) - 1;
    }

    /// The share of the effort that is used up.
    double spent() const { return std::max(work_ / usualWork / camera_.effort, bytesSpent()); }
    double bytesSpent() const { return (reel_.bytes() + bytes_) / usualBytes / camera_.effort; }

    /// The moments get finer by halves, so that they are evenly spread wherever the effort ends.
    void shootFirstTake() {
        constexpr std::size_t fewest = 9, mostWithClicks = 31;
        Take& take = takes_[0];
        take.isWhole = true;
        if (!board_.playheads) return;
        std::vector<double> all = board_.playheads(take.view);
        if (board_.admits && board_.clock == Storyboard::Clock::Launch) all = thinnedTo(all, mostWithClicks);
        const double share = board_.admits || !board_.others.empty() ? 0.6 : 1;
        const double before = spent();
        for (std::size_t stride = std::bit_ceil(all.size()); stride > 0 && !all.empty(); stride /= 2) {
            // A playhead with fewer moments is of little use, so only a film of photographs gets fewer.
            if (take.frames.size() >= (bytesSpent() > 2 ? 3 : fewest) && 2 * spent() - before > share) break;
            for (std::size_t k = 0; k < all.size(); k += stride) shoot(take, all[k]);
            shoot(take, all.back());
        }
        isThinned_ = take.frames.size() < all.size();
        takeCost_ = spent() - before;
    }

    void complete(Take& take) {
        take.isWhole = true;
        if (board_.clock == Storyboard::Clock::Warp) {
            for (const double playhead :
                 thinnedTo(board_.playheads(take.view), std::max<std::size_t>(takes_[0].frames.size(), 2)))
                shoot(take, playhead);
        } else {
            for (const auto& [playhead, frame] : takes_[0].frames) shoot(take, playhead);
        }
    }

    void shootMenu() {
        const double share = board_.admits ? 0.6 : 1;
        for (const ViewState& view : board_.others) {
            const int number = takeFor(view);
            if (number == noNumber || spent() + takeCost_ > share) break;
            complete(takes_[number]);
            takes_[number].isInMenu = takes_[0].isInMenu = true;
        }
    }

    /// Each selection first gets the one moment at which it was clicked. Drawing it may lead to more.
    void shootClicks() {
        // A value that was computed has more to tell than an input, so those come first.
        for (const bool wantsInputs : {false, true}) {
            for (std::size_t k = 1; k < takes_.size() && board_.admits && spent() < 1; ++k) {
                const ViewState& view = takes_[k].view;
                const bool isInput = view.step.pick && !view.step.pick->node;
                if (takes_[k].frames.empty() && (wantsInputs || !isInput) && (!board_.prepare || board_.prepare(view)))
                    shoot(takes_[k], playheadIn(view));
            }
        }
        for (std::size_t k = 1; k < takes_.size() && spent() < 1; ++k)
            if (!takes_[k].frames.empty()) complete(takes_[k]);
    }

    void shoot(Take& take, double playhead) {
        if (take.frames.contains(playhead)) return;
        ViewState view = take.view;
        if (board_.clock == Storyboard::Clock::Steps)
            view.step.position = positionOf(playhead);
        else
            view.playheadNs = playhead;

        Canvas canvas(*camera_.theme);
        std::vector<std::size_t> panelOfPart;
        for (std::size_t k = 0; k < boxes_.size(); ++k) {
            board_.panels[k].draw(canvas, boxes_[k], view);
            panelOfPart.resize(canvas.parts().size(), k);
        }
        if (board_.marked && takes_[0].frames.empty())
            for (std::size_t k = 0; k < panelOfPart.size(); ++k)
                locateBlocks(canvas.parts()[k], board_.panels[panelOfPart[k]]);

        Reel::Frame frame;
        for (const Canvas::Part& part : canvas.parts()) draw(part, frame);
        draw({{}, notesFigure(board_.callouts, canvas.parts(), canvas.theme, QRectF({}, size_).adjusted(4, 4, -4, -4))},
             frame);
        TargetSearch search = search_;
        for (std::size_t k = 0; k < panelOfPart.size(); ++k) {
            const bool areLocated = board_.marked && board_.panels[panelOfPart[k]].hasStillBlocks;
            for (const auto& [box, hit] : search.find(canvas.parts()[k], boxes_[panelOfPart[k]], !areLocated))
                if (!areLocated || !hit.block) reel_.addTarget(box, answerNumber(answerTo(hit, view)), frame);
        }
        work_ += 2000 + static_cast<double>(frame.size()) + 12 * static_cast<double>(search.answerCount());

        const Caption caption = board_.caption ? board_.caption(view) : Caption();
        Json values = Json::object();
        for (const auto& [line, text] : caption.values) values[std::to_string(line)] = jsonOf(text);
        take.frames[playhead] = {{"at", playhead},
                                 {"runs", reel_.runsOf(frame)},
                                 {"moment", jsonOf(caption.moment)},
                                 {"line", caption.line},
                                 {"values", values}};
    }

    void draw(const Canvas::Part& part, Reel::Frame& frame) {
        reel_.draw(part, frame);
        for (const auto& layer : part.list.layers) work_ += 25 * static_cast<double>(layer.marks.size());
        work_ += 12 * static_cast<double>(part.list.targets.size());
    }

    /// An SM's place is kept under a negative number.
    void locateBlocks(const Canvas::Part& part, const Panel& panel) {
        const auto locate = [&](const Subject& subject, std::int64_t number) {
            for (const QRectF& box : part.list.placesOf(subject)) {
                const auto [x, y, width, height] = fineBox(box.translated(part.corner));
                places_.add(std::array{x, y, width, height, number});
                if (number >= 0) search_.skip(box.translated(part.corner).adjusted(-1, -1, 1, 1));
            }
        };
        const Run& run = *board_.marked;
        const std::int64_t count = panel.hasStillBlocks && part.list.locate ? run.schedule.blockCount() : 0;
        for (std::int64_t block = 0; block < count; block += camera_.blockStride(count))
            locate(Subject::block(block), block);
        if (!panel.hasStillBlocks)
            for (const int sm : run.shown.sms) locate(Subject::sm(sm), -1 - sm);
    }

    Answer answerTo(const Hit& hit, const ViewState& view) {
        const std::int64_t block =
            hit.block && board_.picks != Storyboard::Picks::Nothing ? static_cast<std::int64_t>(*hit.block) : noNumber;
        // The page's table of blocks has their tips.
        if (board_.marked && hit.block && camera_.blockStride(board_.marked->schedule.blockCount()) == 1)
            return {"", noNumber, std::nullopt, block};
        if (!hit.act && !(hit.sm && board_.admits)) return {hit.tip, noNumber, std::nullopt, block};
        ViewState next = view;
        if (hit.act)
            hit.act(next);
        else
            next.selection = {hit.block, hit.sm};
        const Key key = keyOf(next);
        const bool isOffered = takeNumbers_.contains(key) || (board_.admits && board_.admits(next)) ||
                               std::ranges::count(board_.others, key, keyOf) > 0;
        const bool moves = playheadIn(next) != playheadIn(view);
        return {hit.tip, key != keyOf(view) && isOffered ? takeFor(next) : noNumber,
                moves ? std::optional(playheadIn(next)) : std::nullopt, block};
    }

    int answerNumber(const Answer& answer) {
        const auto [entry, isNew] = answerNumbers_.try_emplace(answer, static_cast<int>(answerNumbers_.size()));
        if (isNew) bytes_ += 3 + static_cast<double>(std::get<QString>(answer).size()) / 10;
        return entry->second;
    }

    Json written() const {
        Json takes = Json::array();
        std::vector<int> kept(takes_.size(), noNumber);
        for (std::size_t k = 0; k < takes_.size(); ++k) {
            const Take& take = takes_[k];
            if (take.frames.empty()) continue;
            kept[k] = static_cast<int>(takes.size());
            Json frames = Json::array();
            for (const auto& [playhead, frame] : take.frames) frames.push_back(frame);
            takes.push_back({{"name", take.isInMenu ? jsonOf(board_.nameOf(take.view)) : ""},
                             {"block", take.view.selection.block},
                             {"isWhole", take.isWhole},
                             {"frames", frames}});
        }
        Json::array_t answers(answerNumbers_.size());
        for (const auto& [answer, number] : answerNumbers_) {
            const auto& [tip, take, playhead, block] = answer;
            const int target = take == noNumber ? noNumber : kept[take];
            const bool leadsOn =
                target != noNumber || playhead || (block >= 0 && board_.picks == Storyboard::Picks::Launches);
            answers[number] = {jsonOf(leadsOn ? tip : withoutClickHint(tip)), target, playhead, block};
        }
        Json film{{"width", size_.width()},     {"height", size_.height()}, {"start", playheadIn(board_.start)},
                  {"isThinned", isThinned_},    {"takes", takes},           {"answers", answers},
                  {"places", places_.columns()}};
        reel_.writeTo(film);
        return film;
    }

    const Storyboard& board_;
    const Camera& camera_;
    QSizeF size_;
    std::vector<QRectF> boxes_; ///< Of the panels
    TargetSearch search_;       ///< As each frame starts it
    Reel reel_;
    NumberTable places_;
    std::deque<Take> takes_;
    std::map<Key, int> takeNumbers_;
    std::map<Answer, int> answerNumbers_;
    double work_ = 0, bytes_ = 0, takeCost_ = 0;
    bool isThinned_ = false;
};

} // namespace

std::int64_t Camera::blockStride(std::int64_t blockCount) const {
    const std::int64_t most = effort >= 1 ? 1 << 20 : effort > 0 ? 1 << 16 : 1 << 10;
    return ceilDiv(blockCount, most);
}

int addFilm(const Storyboard& board, const Camera& camera, Packs& packs) {
    return packs.add(Shoot(board, camera, packs).film());
}

} // namespace gg::page
