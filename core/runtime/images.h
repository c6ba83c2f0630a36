#pragma once

#include <string>

namespace gg::runtime {

/// The PTX in what a program loads: text, a fat binary, or nvcc's wrapper of one. Throws Failure if there is none.
std::string ptxIn(const void* image);
/// The same for a file.
std::string ptxInFile(const char* path);

} // namespace gg::runtime
