#pragma once

#include "core/runtime/runtime.h"

/// Between the structs in which a program describes a node, and the node. All throw Failure.
namespace gg::runtime {

Node::Action actionOf(Runtime& runtime, const cudaKernelNodeParams& given);
Node::Action actionOf(Runtime& runtime, const cudaMemcpy3DParms& given);
Node::Action actionOf(Runtime& runtime, const cudaMemsetParams& given);
Node::Action actionOf(Runtime& runtime, const cudaHostNodeParams& given);
Node::Action copyAction(Runtime& runtime, Rows to, Rows from, std::size_t bytes, cudaMemcpyKind kind);
Node::Action eventAction(Runtime& runtime, cudaEvent_t event, bool records);
Node::Action freeingAction(Runtime& runtime, const void* address);
/// For the kinds of node that are only an action.
Node::Action actionOf(Runtime& runtime, const cudaGraphNodeParams& given);

void describe(Node& node, cudaKernelNodeParams& told);
void describe(Node& node, cudaMemcpy3DParms& told);
void describe(Node& node, cudaMemsetParams& told);
void describe(Node& node, cudaHostNodeParams& told);

void requireType(const Node& node, cudaGraphNodeType type);

} // namespace gg::runtime
