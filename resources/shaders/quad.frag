#version 330 core
in vec2 fromCentre;
flat in vec3 shape;
flat in vec4 colour;
out vec4 premultiplied;

void main() {
    // The distance to a rounded rectangle's edge gives the share of this pixel that it covers.
    vec2 pastCorner = abs(fromCentre) - shape.xy + shape.z;
    float outside = length(max(pastCorner, 0.0)) + min(max(pastCorner.x, pastCorner.y), 0.0) - shape.z;
    premultiplied = vec4(colour.rgb, 1.0) * colour.a * clamp(0.5 - outside, 0.0, 1.0);
}
