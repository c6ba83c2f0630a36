#pragma once

#include "core/launch/spec.h"

/// People's files come in any encoding and with any line ends, and NVIDIA's compilers misread some of them. These give
/// the compilers a text that means the same, with the same lines.
namespace gg {

std::string compilableText(const Source& source);

/// The folders to look for headers in: the source's own, and then `includes`. If one of the user's headers needs
/// cleaning, all of them are copied into `scratch`, and the folders of those copies come first.
std::vector<Path> headerFolders(const Source& source, const std::vector<std::string>& includes, const Path& scratch);

/// PTX that ptxas can read. It refuses bytes beyond ASCII even in comments, and an escaped quote in a file's name.
std::string assemblableText(std::string_view ptx);

} // namespace gg
