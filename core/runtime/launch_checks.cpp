#include "core/runtime/launch_checks.h"

#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/device/clusters.h"
#include "core/device/occupancy.h"
#include "core/ptx/launches.h"
#include "core/runtime/attributes.h"
#include "core/runtime/failure.h"

namespace gg::runtime {
namespace {

void requireAxes(const char* what, const Dim3& size, const Dim3& most, const std::string& fixIfLarge) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (size[axis] < 1)
            throw Failure{
                cudaErrorInvalidValue, i18n("{}.{} is 0, and must be at least 1", what, axisNames[axis]),
                translated(
                    "Round the size up, as in (n + threads - 1) / threads, and skip the launch if there is no work.")};
        if (size[axis] > most[axis])
            throw Failure{cudaErrorInvalidValue,
                          i18n("{}.{} is {}, and the limit is {}", what, axisNames[axis], grouped(size[axis]),
                               grouped(most[axis])),
                          fixIfLarge};
    }
}

void requireShape(const Shape& shape, const Function& kernel) {
    const std::int64_t mostThreads = kernel.code->blockBound().value_or(Dim3{maxThreadsPerBlock}).volume();
    const bool maySwap = shape.grid.volume() <= mostThreads && shape.grid.volume() % threadsPerWarp == 0;
    const std::string smaller =
        i18n("Use blocks of at most {}, and more of them.", counted(mostThreads, "thread")) +
        (maySwap ? translated(" The two sizes may be swapped: in <<<...>>>, the number of blocks comes first.") : "");
    requireAxes("block", shape.block, {UINT32_MAX, maxBlock.y, maxBlock.z},
                translated("Make that side of the block shorter, and use more blocks."));
    if (shape.block.volume() > mostThreads)
        throw Failure{
            cudaErrorInvalidValue,
            i18n("{} has {}, and {} is {}",
                 shape.block.dimensions() > 1 ? i18n("a block of {}", sizeText(shape.block)) : translated("a block"),
                 counted(shape.block.volume(), "thread"),
                 mostThreads < maxThreadsPerBlock ? translated("the limit of the kernel's __launch_bounds__")
                                                  : translated("the limit"),
                 grouped(mostThreads)),
            smaller};
    requireAxes("grid", shape.grid, maxGrid,
                translated("Put the long side of the grid on x, or let each block loop over several parts."));
}

void requireShared(std::size_t bytes, const Function& kernel, const DeviceInfo& device) {
    if (bytes <= static_cast<std::size_t>(kernel.dynamicSharedLimit())) return;
    const std::int64_t own = kernel.resources.sharedBytes;
    const std::string asked =
        i18n("it asks for {} bytes of dynamic shared memory{}", grouped(static_cast<std::int64_t>(bytes)),
             own > 0 ? i18n(" beside the kernel's own {}", grouped(own)) : "");
    if (std::cmp_greater(bytes, device.sharedPerBlock - own))
        throw Failure{
            cudaErrorInvalidValue,
            i18n("{}, and a block can have at most {} on the {}", asked, grouped(device.sharedPerBlock), device.name),
            translated(
                "Use smaller tiles. The third value in <<<...>>> is the size for one block, and not for the grid.")};
    throw Failure{
        cudaErrorInvalidValue,
        kernel.preferences.mostDynamicShared
            ? i18n("{}, and the program has opted into only {}", asked, grouped(kernel.dynamicSharedLimit()))
            : i18n("{}, and more than 48 KiB must be opted into. The {} allows up to {} bytes", asked, device.name,
                   grouped(device.sharedPerBlock)),
        i18n("Before the launch, call cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {}).",
             kernel.name, bytes)};
}

void requireRoom(const Shape& shape, bool isCooperative, const Function& kernel, const DeviceInfo& device) {
    const std::int64_t room = occupancyOf(device, kernel.resources, shape).blocksPerGpu;
    if (room == 0)
        throw Failure{cudaErrorLaunchOutOfResources,
                      i18n("{} at {} registers each need more than an SM's {}", counted(shape.block.volume(), "thread"),
                           kernel.resources.registers, grouped(device.registersPerSm)),
                      i18n("Use blocks of at most {}.", counted(kernel.mostThreads(device), "thread"))};
    if (isCooperative && shape.grid.volume() > room)
        throw Failure{cudaErrorCooperativeLaunchTooLarge,
                      i18n("all of its {} must be on the GPU at once, and {} fit",
                           counted(shape.grid.volume(), "block"), grouped(room)),
                      translated("Launch no more blocks than fit, and let each loop over its share of the work.")};
}

void requireWholeClusters(const Shape& shape) {
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (shape.grid[axis] % shape.cluster[axis] != 0)
            throw Failure{cudaErrorInvalidClusterSize,
                          i18n("a grid must consist of whole clusters, but grid.{0} is {1} and cluster.{0} is {2}",
                               axisNames[axis], grouped(shape.grid[axis]), shape.cluster[axis]),
                          i18n("Round the grid up to {}.", grouped(roundUp(shape.grid[axis], shape.cluster[axis])))};
}

} // namespace

void LaunchRequest::take(cudaLaunchAttributeID attribute, const cudaLaunchAttributeValue& value) {
    if (attribute == cudaLaunchAttributeCooperative) isCooperative = value.cooperative != 0;
    if (attribute != cudaLaunchAttributeClusterDimension) return;
    const auto [x, y, z] = value.clusterDim;
    namesCluster = (x | y | z) != 0;
    shape.cluster = namesCluster ? Dim3{x, y, z} : Dim3();
}

std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributesOf(const KernelCall& call) {
    std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributes;
    const dim3 cluster(call.shape.cluster.x, call.shape.cluster.y, call.shape.cluster.z);
    if (call.isCooperative) attributes[cudaLaunchAttributeCooperative].cooperative = 1;
    if (call.shape.hasClusters())
        attributes[cudaLaunchAttributeClusterDimension].clusterDim = {cluster.x, cluster.y, cluster.z};
    return attributes;
}

LaunchRequest requestOf(const void* kernel, const cudaLaunchConfig_t& configuration, void** arguments) {
    LaunchRequest request{
        kernel, shapeOf(configuration.gridDim, configuration.blockDim, configuration.dynamicSmemBytes), arguments};
    for (const auto& attribute : listOf(configuration.attrs, configuration.numAttrs))
        request.take(attribute.id, attribute.val);
    return request;
}

std::int64_t mostClusterBlocks(const Function& kernel, const DeviceInfo& device) {
    return std::min({largestCluster(device), kernel.code->mostClusterBlocks().value_or(maxClusterBlocks),
                     kernel.preferences.allowsLargeClusters ? maxClusterBlocks : portableClusterBlocks});
}

Shape withCluster(const LaunchRequest& request, const Function& kernel, const DeviceInfo& device) {
    constexpr cudaError_t code = cudaErrorInvalidClusterSize;
    Shape shape = request.shape;
    const auto own = kernel.ownCluster();
    if (own && request.namesCluster && shape.cluster != *own)
        throw Failure{
            code,
            i18n("it asks for clusters of {}, and the kernel's own are {}", sizeText(shape.cluster), sizeText(*own)),
            translated("Give the size of a cluster in only one of the two places.")};
    if (!own && !request.namesCluster && kernel.code->needsClusters())
        throw Failure{
            code, translated("the kernel needs clusters, and nothing gives their size"),
            translated("Launch it with cudaLaunchKernelEx and the attribute cudaLaunchAttributeClusterDimension.")};
    shape.cluster = own.value_or(shape.cluster);
    require(shape.cluster.volume() > 0, code, "a side of its clusters is 0");
    if (!shape.hasClusters()) return shape;
    if (!device.hasClusters())
        throw Failure{cudaErrorNotSupported, i18n("the {} has no clusters of blocks", device.name),
                      translated("Clusters need compute capability 9.0. Use a simulated GPU such as sim:h100.")};
    if (const auto most = mostClusterBlocks(kernel, device); shape.cluster.volume() > most)
        throw Failure{
            code, i18n("a cluster has {}, and the limit is {}", counted(shape.cluster.volume(), "block"), most),
            most == portableClusterBlocks && shape.cluster.volume() <= largestCluster(device)
                ? translated(
                      "Use smaller clusters, or set the kernel's cudaFuncAttributeNonPortableClusterSizeAllowed.")
                : translated("Use smaller clusters.")};
    return shape;
}

void checkLaunch(const Shape& shape, bool isCooperative, const Function& kernel, const DeviceInfo& device) {
    requireShape(shape, kernel);
    requireWholeClusters(shape);
    requireShared(shape.sharedBytes, kernel, device);
    require(!isCooperative || attributeOf(device, cudaDevAttrCooperativeLaunch) == 1, cudaErrorNotSupported,
            "this GPU has no cooperative launches");
    requireRoom(shape, isCooperative, kernel, device);
}

std::vector<void*> argumentsInBuffer(void** extra, const Function& kernel) {
    constexpr std::uintptr_t bufferKey = 1;
    char* buffer = nullptr;
    for (; *extra; extra += 2)
        if (std::bit_cast<std::uintptr_t>(extra[0]) == bufferKey) buffer = static_cast<char*>(extra[1]);
    requireValue(buffer != nullptr, "the list of extras has no buffer of arguments");
    std::vector<void*> arguments;
    for (const std::int64_t offset : ptx::parameterOffsets(*kernel.code)) arguments.push_back(buffer + offset);
    return arguments;
}

} // namespace gg::runtime
