// Graphs that are built node by node, with child graphs, events and conditions.
#include "check.h"

__device__ int offset;

__global__ void append(int* digits, int digit) { *digits = 10 * *digits + digit + offset; }
__global__ void countDown(int* left, int* turns, cudaGraphConditionalHandle goesOn) {
    ++*turns;
    cudaGraphSetConditional(goesOn, --*left > 0);
}

int* data;
int digit, destroyed;
void* arguments[] = {&data, &digit};

cudaKernelNodeParams appending(int value) {
    digit = value;
    return {(void*)append, 1, 1, 0, arguments, nullptr};
}

cudaGraphNode_t addAppend(cudaGraph_t graph, const cudaGraphNode_t* after, int value) {
    cudaGraphNode_t node;
    const cudaKernelNodeParams parameters = appending(value);
    OK(cudaGraphAddKernelNode(&node, graph, after, after ? 1 : 0, &parameters));
    return node;
}

int resultOf(cudaGraphExec_t ready) {
    OK(cudaGraphLaunch(ready, 0));
    return fetched(data);
}

cudaGraph_t* addCondition(cudaGraph_t graph, cudaGraphNode_t* node, const cudaGraphNode_t* after,
                          cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned bodies) {
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    parameters.conditional = {handle, type, bodies};
    OK(cudaGraphAddNode(node, graph, after, nullptr, 1, &parameters));
    return parameters.conditional.phGraph_out;
}

void checkConditions() {
    cudaGraph_t graph;
    cudaGraphNode_t fill, loop, choice, body;
    cudaGraphConditionalHandle goesOn, never;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphConditionalHandleCreate(&goesOn, graph, 1, cudaGraphCondAssignDefault));
    OK(cudaGraphConditionalHandleCreate(&never, graph, 0, cudaGraphCondAssignDefault));
    int* left = data + 1;
    const cudaMemsetParams three = {data, 0, 3, 4, 2, 1};
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &three));
    void* own[] = {&left, &data, &goesOn};
    const cudaKernelNodeParams counting = {(void*)countDown, 1, 1, 0, own, nullptr};
    OK(cudaGraphAddKernelNode(&body, addCondition(graph, &loop, &fill, goesOn, cudaGraphCondTypeWhile, 1)[0], nullptr,
                              0, &counting));
    cudaGraph_t* bodies = addCondition(graph, &choice, &loop, never, cudaGraphCondTypeIf, 2);
    addAppend(bodies[0], nullptr, 1);
    addAppend(bodies[1], nullptr, 2);
    cudaGraphExec_t ready;
    OK(cudaGraphInstantiate(&ready, graph));
    EXPECT(resultOf(ready) == 62 && resultOf(ready) == 62);
}

int main() {
    data = onDevice<int>(2);
    cudaGraph_t graph, child, copy;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphCreate(&child, 0));
    addAppend(child, nullptr, 3);

    // The nodes are added in another order than they run in.
    cudaGraphNode_t fill, symbol, inner, record, found;
    cudaGraphNode_t second = addAppend(graph, nullptr, 2);
    const cudaMemsetParams seven = {data, 0, 7, 4, 1, 1};
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &seven));
    const int zero = 0, one = 1;
    OK(cudaGraphAddMemcpyNodeToSymbol(&symbol, graph, &fill, 1, offset, &zero, sizeof zero, 0, cudaMemcpyHostToDevice));
    cudaGraphNode_t first = addAppend(graph, &symbol, 1);
    OK(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
    FAILS_WITH(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1), cudaErrorInvalidValue);
    OK(cudaGraphAddChildGraphNode(&inner, graph, &second, 1, child));
    cudaEvent_t event;
    OK(cudaEventCreate(&event));
    OK(cudaGraphAddEventRecordNode(&record, graph, &inner, 1, event));

    cudaUserObject_t object;
    OK(cudaUserObjectCreate(
        &object, &destroyed, [](void* flag) { *(int*)flag = 1; }, 1, cudaUserObjectNoDestructorSync));
    OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));

    cudaGraphExec_t ready;
    OK(cudaGraphInstantiate(&ready, graph));
    EXPECT(resultOf(ready) == 7123);
    OK(cudaEventQuery(event));
    const cudaKernelNodeParams five = appending(5);
    OK(cudaGraphExecKernelNodeSetParams(ready, second, &five));
    EXPECT(resultOf(ready) == 7153);
    OK(cudaGraphNodeSetEnabled(ready, first, 0));
    EXPECT(resultOf(ready) == 753);
    OK(cudaGraphExecMemcpyNodeSetParamsToSymbol(ready, symbol, offset, &one, sizeof one, 0, cudaMemcpyHostToDevice));
    EXPECT(resultOf(ready) == 764);

    // A clone has the graph's own parameters, and not those of what was made from it.
    OK(cudaGraphClone(&copy, graph));
    OK(cudaGraphNodeFindInClone(&found, second, copy));
    cudaKernelNodeParams told;
    OK(cudaGraphKernelNodeGetParams(found, &told));
    EXPECT(told.func == (void*)append && *(int*)told.kernelParams[1] == 2);
    cudaGraphNodeType type;
    OK(cudaGraphNodeGetType(inner, &type));
    size_t roots;
    OK(cudaGraphGetRootNodes(copy, nullptr, &roots));
    EXPECT(type == cudaGraphNodeTypeGraph && roots == 1);
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphInstantiate(&ready, copy));
    EXPECT(resultOf(ready) == 7123 && destroyed == 0);

    OK(cudaGraphCreate(&graph, 0));
    first = addAppend(graph, nullptr, 1);
    second = addAppend(graph, &first, 2);
    OK(cudaGraphAddDependencies(graph, &second, &first, nullptr, 1));
    FAILS_WITH(cudaGraphInstantiate(&ready, graph), cudaErrorInvalidValue);

    checkConditions();
    return verdict();
}
