#include "app/render/gl_quads.h"

#include <QDeadlineTimer>
#include <QGuiApplication>
#include <QOpenGLFramebufferObject>
#include <QOpenGLShaderProgram>
#include <QPainter>

#include <bit>
#include <thread>

namespace gg {
namespace {

GLsizeiptr bytesOf(QSize pixels) { return GLsizeiptr{4} * pixels.width() * pixels.height(); }

} // namespace

GlQuads* GlQuads::shared() {
    static GlQuads* const quads = []() -> GlQuads* {
        const QString choice = qEnvironmentVariable("GRIDGLASS_RENDERER");
        if (choice == "painter") return nullptr;
        std::unique_ptr<GlQuads> made(new GlQuads);
        if (!made->start(choice == "opengl")) return nullptr;
        // This must be freed while the connection to the display still stands. It is left alone if freeing would wait
        // for the GPU.
        qAddPostRoutine([] {
            if (shared()->hasFinished()) delete shared();
        });
        return made.release();
    }();
    return quads;
}

GlQuads::~GlQuads() = default;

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
    std::array<GLuint, 2> buffers{};
    glGenVertexArrays(1, &vertexArray);
    glBindVertexArray(vertexArray);
    glGenBuffers(buffers.size(), buffers.data());
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers[1]);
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

bool GlQuads::hasFinished() {
    if (QOpenGLContext::currentContext() != &context_) context_.makeCurrent(&surface_);
    if (fence_ && glClientWaitSync(fence_, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED) return false;
    glDeleteSync(std::exchange(fence_, nullptr));
    return true;
}

bool GlQuads::paint(QPainter& painter, const DrawList& list, QSize size, const QColor& background) {
    if (!hasFinished()) return false;
    const double pixelRatio = painter.device()->devicePixelRatioF();
    const QSize pixels = size * pixelRatio;
    submit(list, pixels, list.scale * pixelRatio, background);
    for (const QDeadlineTimer patience(std::chrono::milliseconds(50)); !hasFinished(); std::this_thread::yield())
        if (patience.hasExpired()) return false;

    const auto* bytes =
        static_cast<const uchar*>(glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytesOf(pixels), GL_MAP_READ_BIT));
    if (!bytes) return false;
    painter.drawImage(QRectF({}, QSizeF(pixels) / pixelRatio),
                      QImage(bytes, pixels.width(), pixels.height(), QImage::Format_RGB32));
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    return true;
}

void GlQuads::submit(const DrawList& list, QSize pixels, double scale, const QColor& background) {
    const QRect all({}, pixels);
    if (const QSize room = target_ ? target_->size() : QSize(); room.expandedTo(all.size()) != room) {
        target_ = std::make_unique<QOpenGLFramebufferObject>(room.expandedTo(all.size()));
        glBufferData(GL_PIXEL_PACK_BUFFER, bytesOf(target_->size()), nullptr, GL_STREAM_READ);
    }
    target_->bind();
    glViewport(0, 0, all.width(), all.height());
    glScissor(0, 0, all.width(), all.height());
    glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT);

    program_->setUniformValue("scale", static_cast<float>(scale));
    program_->setUniformValue("viewport", all.size());
    for (const auto& [clip, isLegend, quads, marks] : list.layers) {
        if (quads.empty()) continue;
        const QRect box = clip ? QTransform::fromScale(scale, scale).mapRect(clip->toRect()) : all;
        glScissor(box.x(), box.y(), box.width(), box.height());
        glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(quads.size() * sizeof(Quad)), quads.data(),
                     GL_STREAM_DRAW);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(quads.size()));
    }
    glReadPixels(0, 0, all.width(), all.height(), GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
    fence_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

} // namespace gg
