#pragma once

#include "app/figures/draw_list.h"

#include <QOffscreenSurface>
#include <QOpenGLExtraFunctions>

#include <memory>

class QOpenGLFramebufferObject;
class QOpenGLShaderProgram;

namespace gg {

/// Draws a list's quads with instanced OpenGL, off screen. An OpenGL widget would make Qt compose and swap the whole
/// window for every change to any widget, which costs more than reading one figure back.
class GlQuads : private QOpenGLExtraFunctions {
public:
    /// Null where OpenGL 3.3 is missing or runs on the CPU, where QPainter is faster.
    /// GRIDGLASS_RENDERER, as opengl or painter, overrides that choice.
    static GlQuads* shared();
    ~GlQuads();

    /// The image is valid until the next call.
    QImage draw(const DrawList& list, QSize size, double pixelRatio, const QColor& background);

private:
    GlQuads() = default;
    bool start(bool evenOnCpu);

    QOffscreenSurface surface_;
    QOpenGLContext context_;
    std::unique_ptr<QOpenGLShaderProgram> program_;
    std::unique_ptr<QOpenGLFramebufferObject> target_; ///< As large as the largest figure so far
    std::vector<uchar> pixels_;
};

} // namespace gg
