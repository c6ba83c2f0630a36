#pragma once

#include "app/figures/draw_list.h"

#include <QOpenGLExtraFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLWidget>

namespace gg {

/// Draws a list's quads with instanced OpenGL, and over them its marks, which QPainter draws into a texture.
class GlSurface : public QOpenGLWidget, private QOpenGLExtraFunctions {
public:
    /// Call before the application object is made.
    static void chooseFormat();
    /// Whether OpenGL 3.3 is there and should be used. GRIDGLASS_RENDERER, as opengl or painter, overrides the choice.
    static bool isWanted();

    GlSurface(std::function<const DrawList&()> list, QWidget* parent) : QOpenGLWidget(parent), list_(std::move(list)) {}

protected:
    void initializeGL() override;
    void paintGL() override;

private:
    void drawQuads(const DrawList& list, QSize pixels);
    void drawMarks(const DrawList& list, QSize pixels);

    std::function<const DrawList&()> list_;
    // The context owns these, and frees them with itself.
    QOpenGLShaderProgram *quadProgram_ = nullptr, *marksProgram_ = nullptr;
    GLuint vertexArray_ = 0, quadBuffer_ = 0, marksTexture_ = 0;
    QImage marks_;
};

} // namespace gg
