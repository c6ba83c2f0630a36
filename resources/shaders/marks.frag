#version 330 core
uniform sampler2D marks; // As QPainter left them: one texel a pixel, top row first, blue first
out vec4 premultiplied;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    premultiplied = texelFetch(marks, ivec2(pixel.x, textureSize(marks, 0).y - 1 - pixel.y), 0).bgra;
}
