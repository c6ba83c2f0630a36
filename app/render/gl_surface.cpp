#include "app/render/gl_surface.h"

#include "app/render/paint.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QPainter>

#include <bit>

namespace gg {

void GlSurface::chooseFormat() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setSwapInterval(0); // Waiting for the display would hold up the next slider event.
    QSurfaceFormat::setDefaultFormat(format);
}

bool GlSurface::isWanted() {
    static const bool wanted = [] {
        const QString choice = qEnvironmentVariable("GRIDGLASS_RENDERER");
        if (choice == "painter" || QGuiApplication::platformName() == "offscreen") return false;
        QOpenGLContext context;
        QOffscreenSurface surface;
        surface.create();
        if (!context.create() || context.isOpenGLES() || context.format().version() < std::pair(3, 3) ||
            !context.makeCurrent(&surface))
            return false;
        // OpenGL on the CPU is slower than QPainter, since it also has to compose the whole window.
        const QString renderer = reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
        return choice == "opengl" || !(renderer.contains("llvmpipe") || renderer.contains("softpipe"));
    }();
    return wanted;
}

void GlSurface::initializeGL() {
    initializeOpenGLFunctions();
    const auto program = [&](const std::string& name) {
        auto* shaders = new QOpenGLShaderProgram(context());
        shaders->addShaderFromSourceFile(QOpenGLShader::Vertex,
                                         qt(dataPath("resources/shaders/" + name + ".vert").string()));
        shaders->addShaderFromSourceFile(QOpenGLShader::Fragment,
                                         qt(dataPath("resources/shaders/" + name + ".frag").string()));
        shaders->link();
        return shaders;
    };
    quadProgram_ = program("quad");
    marksProgram_ = program("marks");

    glGenVertexArrays(1, &vertexArray_);
    glBindVertexArray(vertexArray_);
    glGenBuffers(1, &quadBuffer_);
    glBindBuffer(GL_ARRAY_BUFFER, quadBuffer_);
    const auto attribute = [&](GLuint index, GLint count, GLenum type, std::size_t offset) {
        glEnableVertexAttribArray(index);
        glVertexAttribPointer(index, count, type, type == GL_FLOAT ? GL_FALSE : GL_TRUE, sizeof(Quad),
                              std::bit_cast<const void*>(offset));
        glVertexAttribDivisor(index, 1);
    };
    attribute(0, 4, GL_FLOAT, offsetof(Quad, x));
    attribute(1, 1, GL_FLOAT, offsetof(Quad, radius));
    attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(Quad, colour));

    glGenTextures(1, &marksTexture_);
    glBindTexture(GL_TEXTURE_2D, marksTexture_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    marks_ = {};
}

void GlSurface::paintGL() {
    const QColor background = palette().base().color();
    glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glBindVertexArray(vertexArray_);
    const QSize pixels = size() * devicePixelRatioF();
    drawQuads(list_(), pixels);
    drawMarks(list_(), pixels);
}

void GlSurface::drawQuads(const DrawList& list, QSize pixels) {
    const double scale = list.scale * devicePixelRatioF();
    quadProgram_->bind();
    quadProgram_->setUniformValue("scale", static_cast<float>(scale));
    quadProgram_->setUniformValue("viewport", pixels);
    glBindBuffer(GL_ARRAY_BUFFER, quadBuffer_);
    glEnable(GL_SCISSOR_TEST);
    for (const auto& [clip, quads, marks] : list.layers) {
        if (quads.empty()) continue;
        const QRect box = clip ? QTransform::fromScale(scale, scale).mapRect(clip->toRect()) : QRect({}, pixels);
        glScissor(box.x(), pixels.height() - box.y() - box.height(), box.width(), box.height());
        glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(quads.size() * sizeof(Quad)), quads.data(),
                     GL_STREAM_DRAW);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(quads.size()));
    }
    glDisable(GL_SCISSOR_TEST);
}

void GlSurface::drawMarks(const DrawList& list, QSize pixels) {
    glBindTexture(GL_TEXTURE_2D, marksTexture_);
    if (marks_.size() != pixels) {
        marks_ = QImage(pixels, QImage::Format_ARGB32_Premultiplied);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, pixels.width(), pixels.height(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     nullptr);
    }
    marks_.setDevicePixelRatio(devicePixelRatioF());
    marks_.fill(Qt::transparent);
    {
        QPainter painter(&marks_);
        paintMarks(painter, list);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, pixels.width(), pixels.height(), GL_RGBA, GL_UNSIGNED_BYTE,
                    marks_.constBits());
    marksProgram_->bind();
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

} // namespace gg
