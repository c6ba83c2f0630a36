#include "app/render/gl_quads.h"

#include <QGuiApplication>
#include <QOpenGLFramebufferObject>
#include <QOpenGLShaderProgram>

#include <bit>

namespace gg {

GlQuads* GlQuads::shared() {
    static GlQuads* const quads = []() -> GlQuads* {
        const QString choice = qEnvironmentVariable("GRIDGLASS_RENDERER");
        if (choice == "painter") return nullptr;
        std::unique_ptr<GlQuads> made(new GlQuads);
        if (!made->start(choice == "opengl")) return nullptr;
        qAddPostRoutine([] { delete shared(); }); // While the connection to the display still stands
        return made.release();
    }();
    return quads;
}

GlQuads::~GlQuads() {
    if (context_.isValid()) context_.makeCurrent(&surface_);
}

bool GlQuads::start(bool evenOnCpu) {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    context_.setFormat(format);
    if (!context_.create() || context_.isOpenGLES() || context_.format().version() < format.version()) return false;
    surface_.setFormat(context_.format());
    surface_.create();
    if (!context_.makeCurrent(&surface_)) return false;
    initializeOpenGLFunctions();
    const QString renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    if (!evenOnCpu && (renderer.contains("llvmpipe") || renderer.contains("softpipe"))) return false;

    program_ = std::make_unique<QOpenGLShaderProgram>();
    program_->addShaderFromSourceFile(QOpenGLShader::Vertex, qt(dataPath("resources/shaders/quad.vert").string()));
    program_->addShaderFromSourceFile(QOpenGLShader::Fragment, qt(dataPath("resources/shaders/quad.frag").string()));
    if (!program_->link() || !program_->bind()) return false;

    // The context is ours alone, so what is bound here stays bound.
    GLuint vertexArray = 0;
    GLuint buffer = 0;
    glGenVertexArrays(1, &vertexArray);
    glBindVertexArray(vertexArray);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    const auto attribute = [&](GLuint index, GLint count, GLenum type, std::size_t offset) {
        glEnableVertexAttribArray(index);
        glVertexAttribPointer(index, count, type, type == GL_FLOAT ? GL_FALSE : GL_TRUE, sizeof(Quad),
                              std::bit_cast<const void*>(offset));
        glVertexAttribDivisor(index, 1);
    };
    attribute(0, 4, GL_FLOAT, offsetof(Quad, x));
    attribute(1, 1, GL_FLOAT, offsetof(Quad, radius));
    attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(Quad, colour));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_SCISSOR_TEST);
    return true;
}

QImage GlQuads::draw(const DrawList& list, QSize size, double pixelRatio, const QColor& background) {
    if (QOpenGLContext::currentContext() != &context_) context_.makeCurrent(&surface_);
    const QRect all({}, size * pixelRatio);
    if (const QSize room = target_ ? target_->size() : QSize(); room.expandedTo(all.size()) != room) {
        target_ = std::make_unique<QOpenGLFramebufferObject>(room.expandedTo(all.size()));
        pixels_.resize(sizeof(QRgb) * target_->width() * target_->height());
    }
    target_->bind();
    glViewport(0, 0, all.width(), all.height());
    glScissor(0, 0, all.width(), all.height());
    glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT);

    const double scale = list.scale * pixelRatio;
    program_->setUniformValue("scale", static_cast<float>(scale));
    program_->setUniformValue("viewport", all.size());
    for (const auto& [clip, quads, marks] : list.layers) {
        if (quads.empty()) continue;
        const QRect box = clip ? QTransform::fromScale(scale, scale).mapRect(clip->toRect()) : all;
        glScissor(box.x(), box.y(), box.width(), box.height());
        glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(quads.size() * sizeof(Quad)), quads.data(),
                     GL_STREAM_DRAW);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(quads.size()));
    }
    glReadPixels(0, 0, all.width(), all.height(), GL_BGRA, GL_UNSIGNED_BYTE, pixels_.data());
    QImage image(pixels_.data(), all.width(), all.height(), QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    return image;
}

} // namespace gg
