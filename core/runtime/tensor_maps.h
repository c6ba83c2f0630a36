#pragma once

#include <string>

namespace gg::runtime {

/// Finds the tensor maps that a GPU's driver has encoded for the program, and puts them into the form that any device
/// can start from.
void makeTensorMapsPortable(std::string& bytes);

} // namespace gg::runtime
