#pragma once

#include "app/figures/canvas.h"
#include "app/page/packs.h"

#include <set>
#include <unordered_map>

namespace gg::page {

/// Boxes are kept in whole eighths of a pixel.
constexpr double finesse = 8;
std::array<std::int64_t, 4> fineBox(const QRectF& box);

/// Keeps the shapes of many frames, each shape once. resources/page/types.d.ts describes what it writes.
class Reel {
public:
    /// The numbers of a frame's shapes, in the order in which they are painted.
    using Frame = std::vector<int>;

    /// Its pictures go into packs of their own.
    explicit Reel(Packs& packs) : packs_(packs) {}

    void draw(const Canvas::Part& part, Frame& frame);
    /// Adds a box that is not painted, but answers the pointer.
    void addTarget(const QRectF& box, int hit, Frame& frame);
    /// Shapes that came together have numbers that follow one another, so a frame is written as runs of those.
    std::vector<int> runsOf(const Frame& frame);

    /// About how large all this is once it is deflated.
    double bytes() const { return bytes_; }
    void writeTo(Json& film) const;

private:
    enum class Kind { Quad, Text, Path, Picture, Clip, Target };
    using Shape = std::array<std::int64_t, 7>; ///< The kind, the box, and two numbers that depend on the kind
    struct ShapeHash {
        std::size_t operator()(const Shape& shape) const { return qHashBits(shape.data(), sizeof shape); }
    };

    int shape(Kind kind, const QRectF& box, std::int64_t first = 0, std::int64_t second = 0);
    int shapeOf(const Text& text, const QTransform& to);
    int shapeOf(const Outline& outline, const QTransform& to);
    int shapeOf(const Picture& picture, const QTransform& to);

    Packs& packs_;
    std::unordered_map<Shape, int, ShapeHash> shapeNumbers_;
    NumberTable shapes_;
    std::map<std::tuple<QString, int, bool, bool, int, double, int, bool>, int> textNumbers_;
    std::map<std::vector<std::int64_t>, int> pathNumbers_;
    std::set<int> pictures_;
    Json texts_ = Json::array(), paths_ = Json::array();
    double bytes_ = 0;
};

} // namespace gg::page
