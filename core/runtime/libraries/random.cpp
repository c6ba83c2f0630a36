// cuRAND on the CPU. Its own generators for the host need no GPU, and give the numbers that the device's would.
#include "core/runtime/libraries/answers.h"
#include "core/runtime/libraries/cpu_work.h"
#include "core/runtime/libraries/installed.h"

namespace gg::runtime::libraries {
namespace {

void generate(Request& request, const Handle& generator) {
    Arguments arguments = request.arguments;
    const auto count = arguments.at<std::int64_t>(2);
    requireValue(count >= 0, "{} is {}, and must be at least {}", "num", count, 0);
    const NumberType type{hasAnyOf(request.stem, {"Double", "LongLong"}) ? Element::U64 : Element::U32};
    CpuWork work(request, generator.stream);
    arguments.word(1) = std::bit_cast<unsigned long>(
        work.write({arguments.at<char*>(1), type, count}, translated("the destination")).first);
    const auto answer = std::make_shared<GridglassAnswer>();
    work.queue(sizeText({count}),
               [=, function = Installed(request.library, request.symbol)] { *answer = function(arguments); });
    request.answer = *answer;
}

} // namespace

bool answerRandom(Request& request) {
    const std::string& stem = request.stem;
    if (request.setsStream() || stem.ends_with("Distribution")) return false;
    const Handle* generator = request.findHandle();
    if (generator && !generator->isForHost && stem.starts_with("Generate") && stem != "GenerateSeeds")
        generate(request, *generator);
    else
        request.answer =
            Installed(request.library, request.symbol + (stem == "CreateGenerator" ? "Host" : ""))(request.arguments);
    return true;
}

} // namespace gg::runtime::libraries
