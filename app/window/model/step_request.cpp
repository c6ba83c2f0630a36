#include "app/window/model/step_request.h"

#include "app/figures/text.h"
#include "app/window/model/sentence.h"
#include "core/run/element_origin.h"

namespace gg {
namespace {

class StepFetcher {
public:
    StepFetcher(const StepRequest& request, Stepper& stepper, const std::stop_token& stop)
        : request_(request), stepper_(stepper), stop_(stop), answer_{request.known} {}

    StepAnswer operator()(std::monostate) {
        const std::int64_t blocks = evaluate(request_.spec).shape.grid.volume();
        show(std::clamp<std::int64_t>(request_.block, 0, blocks - 1));
        return answer_;
    }

    StepAnswer operator()(const Finding& finding) {
        if (finding.block < 0) return (*this)(StepRequest::FirstFault());
        answer_.stop = stopFor(show(finding.block), finding);
        answer_.headline = qt(finding.message);
        // The unoptimized kernel may be slower to come to an endless loop than the record is to fill.
        if (!answer_.stop && finding.kind == FindingKind::Timeout)
            answer_.stop = {{answer_.stepped->block->replay.timeline.length() - 1}, std::max(finding.thread, 0)};
        return answer_;
    }

    StepAnswer operator()(StepRequest::FirstFault) {
        if (const auto fault = survey(); fault && fault->block >= 0) return (*this)(*fault);
        answer_.headline = qi18n("On the simulator, no thread of this launch faults.");
        return (*this)(std::monostate());
    }

    StepAnswer operator()(const Verdict& verdict) {
        const steps::Cell cell{arrayNamed(launch(), verdict.buffer), verdict.firstWrong};
        if (const auto fault = answer_.steps.outcomes ? std::nullopt : survey()) return (*this)(*fault);
        const std::int64_t size = sizeOf(findBuffer(launch().arguments, verdict.buffer).buffer.value().element);
        const steps::Outcome& outcome = answer_.steps.outcomes->at(cell.array);
        // For an element that nothing wrote, the block that wrote the one before it is the likeliest to be at fault.
        std::uint32_t writer = outcome.writerOf(cell.index * size);
        if (writer == steps::none && cell.index > 0) writer = outcome.writerOf((cell.index - 1) * size);
        show(writer == steps::none ? 0 : writer);
        answer_.mismatch = {cell, qt(verdict.got), qt(verdict.expected), verdict.wrong};
        compareWithReference(verdict, *answer_.mismatch);
        return answer_;
    }

private:
    const BoundLaunch& launch() {
        return launch_ ? *launch_ : launch_.emplace(stepper_.bind(request_.spec, request_.device));
    }

    std::optional<Finding> survey() {
        const auto surveyed = stepper_.survey(launch(), {}, stop_);
        merge(answer_.steps, surveyed.steps);
        return surveyed.fault;
    }

    const steps::Replay& show(std::int64_t block) {
        steps::Steps& steps = answer_.steps;
        if (!steps.find(block)) {
            const auto recorded = stepper_.record(launch(), {.blocks = {block}}, stop_);
            if (recorded.steps.blocks.empty()) throw Refusal("{}", recorded.fault.value().message);
            merge(steps, recorded.steps);
            forgetOldestBlocks();
        }
        const bool isShown = request_.shown && &request_.shown->replay.block == steps.find(block).get();
        answer_.stepped = std::make_shared<const Stepped>(
            isShown ? request_.shown : std::make_shared<const SteppedBlock>(steps, block), steps);
        return answer_.stepped->block->replay;
    }

    /// Together they may take what one may.
    void forgetOldestBlocks() {
        auto& blocks = answer_.steps.blocks;
        std::int64_t bytes = 0;
        for (const auto& block : blocks) bytes += block->bytes();
        for (; blocks.size() > 1 && bytes > steps::mostRecordBytes; blocks.erase(blocks.begin()))
            bytes -= blocks.front()->bytes();
    }

    void compareWithReference(const Verdict& verdict, Mismatch& mismatch) {
        const auto& expected = request_.spec.expected;
        const auto expectation = std::ranges::find_if(
            expected, [&](const Expectation& it) { return arrayNamed(launch(), it.buffer) == mismatch.cell.array; });
        try {
            const auto reference =
                expectation == expected.end() ? std::nullopt : launch().reference(stepper_.kernels, *expectation);
            if (!reference) return;
            const auto inputsOf = [&](const BoundLaunch& it) {
                const ElementOrigin origin =
                    originOf(stepper_, it, verdict.buffer, verdict.firstWrong, steps::mostRecordBytes, stop_);
                if (!origin.isExact) throw Refusal("a matrix instruction hides just which ones were used");
                return origin.writer ? origin.inputs : std::vector<steps::Cell>();
            };
            const auto theirs = inputsOf(*reference);
            const auto own = inputsOf(launch());
            std::ranges::set_difference(theirs, own, std::back_inserter(mismatch.missed.emplace()));
            std::ranges::set_difference(own, theirs, std::back_inserter(mismatch.extra));
        } catch (const std::runtime_error& error) {
            if (stop_.stop_requested()) throw;
            mismatch.whyNoComparison =
                qi18n("The inputs cannot be held against the reference's. {}", asSentence(error.what()));
        }
    }

    const StepRequest& request_;
    Stepper& stepper_;
    const std::stop_token& stop_;
    std::optional<BoundLaunch> launch_; ///< It is not needed for a block that a trace holds.
    StepAnswer answer_;
};

} // namespace

StepAnswer answer(const StepRequest& request, Stepper& stepper, const std::stop_token& stop) {
    StepFetcher fetcher(request, stepper, stop);
    return std::visit(fetcher, request.goal);
}

} // namespace gg
