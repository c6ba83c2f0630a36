#pragma once

#include "core/runtime/libraries/cpu_work.h"

/// What cuBLAS and cuBLASLt share.
namespace gg::runtime::libraries {

/// Takes a cublasComputeType_t.
Element computedIn(int computeType);
/// Throws Failure for a product whose types a GPU would refuse.
void requireFittingTypes(Element computed, NumberType a, NumberType b, NumberType c);

} // namespace gg::runtime::libraries
