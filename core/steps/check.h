#pragma once

#include "core/steps/steps.h"

/// Steps come from files and from other processes. Each of these throws a Refusal unless all positions lie within their
/// tables, so that nothing which reads steps has to check again.
namespace gg::steps {

void check(const Stage& stage);
void check(const BlockSteps& block, const Stage& stage);
void check(const std::vector<Outcome>& outcomes, const Stage& stage);

/// The last of those as a question, for outcomes and a stage that come from different runs.
bool fits(const std::vector<Outcome>& outcomes, const Stage& stage);

} // namespace gg::steps
