#pragma once

#include "core/base/files.h"
#include "core/launch/contents.h"

/// A picture is a buffer of u8: its rows from the top, each pixel's channels side by side. One channel is grey, two are
/// grey and alpha, three are red, green and blue, and the fourth is alpha. All of these throw Refusal.
namespace gg {

Contents readPng(const Path& path);
Contents readJpeg(const Path& path);

std::string pngBytes(const Contents& picture);
std::string jpegBytes(const Contents& picture);

} // namespace gg
