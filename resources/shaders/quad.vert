#version 330 core
// One instance for each rectangle; the four corners come from the vertex's number.
layout(location = 0) in vec4 box; // x, y, width, height
layout(location = 1) in float radius;
layout(location = 2) in vec4 bgra;
uniform float scale;   // From a figure's units to pixels
uniform vec2 viewport; // In pixels

out vec2 fromCentre;
flat out vec3 shape; // Half the width, half the height, the radius
flat out vec4 colour;

void main() {
    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    shape = vec3(box.zw / 2.0, radius) * scale;
    fromCentre = side * (shape.xy + 0.5); // Half a pixel more, for the soft edge
    vec2 pixel = (box.xy + box.zw / 2.0) * scale + fromCentre;
    gl_Position = vec4(pixel / viewport * 2.0 - 1.0, 0.0, 1.0); // Upside down, so rows are read back top first
    colour = bgra.bgra;
}
