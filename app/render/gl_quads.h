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

    /// Returns false, having painted nothing, when the GPU does not answer at once. It is often the GPU that runs the
    /// user's kernels, which can hold it for seconds, and the window must not freeze with it.
    bool paint(QPainter& painter, const DrawList& list, QSize size, const QColor& background);

private:
    GlQuads() = default;
    bool start(bool evenOnCpu);
    void submit(const DrawList& list, QSize pixels, double scale, const QColor& background);
    bool hasFinished();

    QOffscreenSurface surface_;
    QOpenGLContext context_;
    std::unique_ptr<QOpenGLShaderProgram> program_;
    std::unique_ptr<QOpenGLFramebufferObject> target_; ///< As large as the largest figure so far
    GLsync fence_ = nullptr;                           ///< After the last figure that was submitted
};

} // namespace gg
