// cuFFT's plans and transforms, on the CPU.
#include "core/runtime/libraries/answers.h"
#include "core/runtime/libraries/cpu_work.h"

#include <library_types.h>

namespace gg::runtime::libraries {
namespace {

/// How one end's signals lie in memory, in its own numbers.
struct SignalLayout {
    std::vector<std::int64_t> sizes; ///< Of the array that holds a signal; empty if the signals are packed
    std::int64_t stride = 1, distance = 0;
    int dataType = 0;
};

struct Plan {
    std::vector<std::int64_t> sizes;
    std::int64_t batch = 1;
    SignalLayout from, to;
    std::size_t* workspaceBytes = nullptr; ///< Where the call that makes it is to say what it needs
};

using Plans = std::map<int, Plan>;

bool makesPlan(const Request& request) {
    return request.library.prefix == "cufft" && hasAnyOf(request.stem, {"Plan1d", "Plan2d", "Plan3d", "PlanMany"});
}

void applyTransformType(Plan& plan, int type) {
    constexpr int complexToComplex = 0x29, realToComplex = 0x2a, complexToReal = 0x2c, inDoubles = 0x40;
    const int kind = type & ~inDoubles;
    requireValue(kind == complexToComplex || kind == realToComplex || kind == complexToReal, "{} is not a cufftType",
                 type);
    const int real = (type & inDoubles) != 0 ? CUDA_R_64F : CUDA_R_32F;
    const int complex = (type & inDoubles) != 0 ? CUDA_C_64F : CUDA_C_32F;
    plan.from.dataType = kind == realToComplex ? real : complex;
    plan.to.dataType = kind == complexToReal ? real : complex;
}

/// It takes a copy, so that the arguments can be read once more.
Plan planIn(Request request) {
    request.rewind();
    const bool namesTypes = request.stem.starts_with("Xt");
    const bool isWide = namesTypes || request.stem.ends_with("64");
    const auto number = [&] { return isWide ? request.next<std::int64_t>() : request.next<int>(); };
    const bool isMany = hasAnyOf(request.stem, {"Many"});
    request.next<void*>();
    const int rank = isMany ? request.next<int>() : request.stem.end()[-2] - '0';
    requireValue(rank >= 1 && rank <= 3, "the rank is {}, and must be 1, 2 or 3", rank);
    const auto list = [&] {
        const void* first = request.next<void*>();
        std::vector<std::int64_t> values;
        for (int axis = 0; first && axis < rank; ++axis)
            values.push_back(isWide ? static_cast<const long long*>(first)[axis]
                                    : static_cast<const int*>(first)[axis]);
        return values;
    };

    Plan plan;
    if (isMany) {
        plan.sizes = list();
        for (SignalLayout* end : {&plan.from, &plan.to})
            *end = {list(), number(), number(), namesTypes ? request.next<int>() : 0};
        if (plan.from.sizes.empty() || plan.to.sizes.empty()) plan.from.sizes = plan.to.sizes = {};
    } else {
        for (int axis = 0; axis < rank; ++axis) plan.sizes.push_back(number());
    }
    if (!namesTypes) applyTransformType(plan, request.next<int>());
    if (isMany || rank == 1) plan.batch = number();
    if (hasAnyOf(request.stem, {"Make"})) plan.workspaceBytes = request.next<std::size_t*>();
    return plan;
}

/// The lines of one signal along its last axis. In place, a packed real line is padded to the room of a complex one.
std::vector<Matrix> linesOf(const Plan& plan, const SignalLayout& layout, char* first, std::int64_t member,
                            bool isInPlace) {
    const NumberType type = numberTypeOf(layout.dataType);
    const std::int64_t half = plan.sizes.back() / 2 + 1;
    const std::int64_t length = type.isComplex && plan.from.dataType != plan.to.dataType ? half : plan.sizes.back();
    const bool isPacked = layout.sizes.empty();
    std::vector<std::int64_t> room = isPacked ? plan.sizes : layout.sizes;
    if (isPacked) room.back() = isInPlace && !type.isComplex ? 2 * half : length;

    std::vector<std::int64_t> starts{0};
    for (std::size_t axis = 0; axis + 1 < room.size(); ++axis)
        for (const std::int64_t start : std::exchange(starts, {}))
            for (std::int64_t k = 0; k < plan.sizes[axis]; ++k) starts.push_back((start + k) * room[axis + 1]);
    const std::int64_t stride = isPacked ? 1 : layout.stride;
    const std::int64_t distance = isPacked ? std::ssize(starts) * room.back() : layout.distance;
    std::vector<Matrix> lines;
    for (const std::int64_t start : starts)
        lines.push_back({first + (member * distance + start * stride) * type.bytes(), type, length, 1, stride});
    return lines;
}

void execute(Request& request) {
    const Handle& handle = request.nextHandle();
    const auto found = lasting<Plans>().find(request.arguments.at<int>(0));
    require(found != lasting<Plans>().end(), cudaErrorInvalidResourceHandle, "the plan has not been made yet");
    const Plan& plan = found->second;
    const NumberType from = numberTypeOf(plan.from.dataType);
    const NumberType to = numberTypeOf(plan.to.dataType);
    const auto letterOf = [](NumberType type) {
        return (type.element == Element::F64 ? "DZ" : "RC")[type.isComplex ? 1 : 0];
    };
    const std::string own = fmt::format("Exec{}2{}", letterOf(from), letterOf(to));
    requireValue(request.stem == own || request.stem == "XtExec", "the plan was made for cufft{}", own);
    char* input = request.next<char*>();
    char* output = request.next<char*>();
    const int direction = !from.isComplex ? -1 : !to.isComplex ? 1 : request.next<int>();
    requireValue(std::abs(direction) == 1, "the direction is {}, and must be CUFFT_FORWARD or CUFFT_INVERSE",
                 direction);

    CpuWork work(request, handle.stream);
    std::vector<std::pair<std::vector<Matrix>, std::vector<Matrix>>> signals;
    for (std::int64_t member = 0; member < plan.batch; ++member) {
        auto& [read, written] = signals.emplace_back(linesOf(plan, plan.from, input, member, input == output),
                                                     linesOf(plan, plan.to, output, member, input == output));
        for (Matrix& line : read) line = work.read(line, translated("the input"));
        for (Matrix& line : written) line = work.write(line, translated("the output"));
    }
    work.queue(handle.size, [=, sizes = plan.sizes] {
        for (const auto& [read, written] : signals) numerics::fourierTransform(read, written, sizes, direction == 1);
    });
}

/// Returns the number of the plan that a call is about, which is new if it creates one.
int numberOfPlan(Request& request) {
    static int newest = 0;
    if (request.createsHandle()) return result(request.next<int*>()) = ++newest;
    request.nextHandle();
    return request.arguments.at<int>(0);
}

} // namespace

std::string sizeOfPlan(const Request& request) {
    if (!makesPlan(request)) return "";
    const Plan plan = planIn(request);
    return plan.batch == 1 ? sizeText(plan.sizes) : i18n("{} of {}", plan.batch, sizeText(plan.sizes));
}

bool answerFourier(Request& request) {
    if (makesPlan(request)) {
        const Plan plan = planIn(request);
        requireValue(!plan.sizes.empty() && std::ranges::min(plan.sizes) > 0 && plan.batch > 0,
                     "its sizes and the batch must be at least 1");
        for (const SignalLayout* end : {&plan.from, &plan.to}) numberTypeOf(end->dataType);
        if (plan.workspaceBytes) *plan.workspaceBytes = 0;
        lasting<Plans>()[numberOfPlan(request)] = plan;
    } else if (request.stem == "Create" || request.stem == "Destroy") {
        lasting<Plans>().erase(numberOfPlan(request));
    } else if (request.stem == "SetAutoAllocation" || request.stem == "SetWorkArea") {
        request.nextHandle();
    } else if (request.stem == "GetSize") {
        request.nextHandle();
        result(request.next<std::size_t*>()) = 0;
    } else if (request.stem.starts_with("Exec") || request.stem == "XtExec") {
        execute(request);
    } else {
        return false;
    }
    return true;
}

} // namespace gg::runtime::libraries
