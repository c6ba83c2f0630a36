#pragma once

#include "core/launch/prebuilt.h"
#include "core/launch/signature.h"
#include "core/ptx/module.h"

namespace gg {

/// Sizes come from the PTX. Names and the fields of structs, which it lacks, come from the text of the source.
Signature signatureOf(const ptx::Module& module, const ptx::Function& entry, std::string_view source);

/// Gives the parameters the names and the types that a framework has for them. Throws Refusal if they are not those of
/// the PTX.
void takeParameters(Signature& signature, const Prebuilt& built);

} // namespace gg
