#include "core/runtime/checks/checker.h"

#include "core/base/i18n.h"
#include "core/ptx/names.h"
#include "core/runtime/log.h"

namespace gg::runtime {
namespace {

ByteRanges bytesAt(const Rows& rows, const Transfer& transfer, const Allocation& allocation) {
    std::vector<std::int64_t> starts;
    for (std::size_t row = 0; row < transfer.height * transfer.depth; ++row)
        starts.push_back(allocation.offsetOf(rows.at(row % transfer.height, row / transfer.height)));
    std::ranges::sort(starts);
    ByteRanges bytes;
    for (const std::int64_t start : starts) bytes.append({start, start + static_cast<std::int64_t>(transfer.width)});
    return bytes;
}

ByteRange bytesOf(const Operand& operand, const Allocation& allocation) {
    const std::int64_t begin = allocation.offsetOf(operand.address);
    const std::int64_t size = std::ssize(allocation.bytes);
    return {begin, operand.bytes == 0 ? size : std::min(size, begin + static_cast<std::int64_t>(operand.bytes))};
}

} // namespace

Checker::Checker(const capture::Setup& setup, const Allocations& allocations, Streams& streams)
    : sites(setup.files), findings(streams), allocations_(allocations), streams_(streams),
      checksOrder_(setup.checksHazards), isSimulated_(setup.device.isPreset()),
      checksEveryBlock_(setup.checksEveryBlock), pointers_(allocations, streams, sites) {}

void Checker::allocated(const Allocation& allocation) {
    if (checksKernels() && allocation.kind == MemoryKind::Device) unset_.add(allocation);
    if (isSimulated_ && allocation.isOnHost()) PageGuard::expect(allocation);
}

void Checker::releasing(const Allocation& allocation) {
    guard_.lower();
    uses_.forget(allocation);
    unset_.forget(allocation);
    pitches_.forget(allocation);
}

void Checker::queue(const Work& work) {
    order.queue(work);
    queued_ = work.number + 1;
}

void Checker::transferred(const Work& work, const Transfer& transfer) {
    queue(work);
    if (transfer.isPrefetch) return;
    const Allocation* source = allocations_.find(transfer.from.first);
    const Allocation* target = allocations_.find(transfer.to.first);
    if (target && transfer.direction == Direction::HostToDevice) target->copiedToAt = work.place;
    if (!checksOrder_) return;

    const ByteRanges read = source ? bytesAt(transfer.from, transfer, *source) : ByteRanges();
    const ByteRanges written = target ? bytesAt(transfer.to, transfer, *target) : ByteRanges();
    if (source) pitches_.copied(*source, transfer.from, work);
    if (target && work.kind == Work::Kind::Copy) pitches_.copied(*target, transfer.to, work);
    if (source) uses_.add(work, *source, {.read = read});
    if (target) uses_.add(work, *target, {.written = written});
    if (source && transfer.direction == Direction::DeviceToHost) unset_.checkCopyBack(*source, read, work);
    if (!target) return;
    const ByteRanges* holes = source && transfer.height * transfer.depth == 1 ? unset_.of(*source) : nullptr;
    const ByteRanges copiedHoles =
        holes ? holes->sharedWith(read).movedBy(written.hull().begin - read.hull().begin) : ByteRanges();
    unset_.set(*target, written, {work});
    unset_.unset(*target, copiedHoles, work);
}

std::vector<std::span<const char>> Checker::memoryOf(const std::vector<Operand>& operands) const {
    std::vector<std::span<const char>> memory;
    for (const Operand& operand : operands)
        if (const Allocation* allocation = allocations_.find(operand.address))
            memory.emplace_back(static_cast<const char*>(operand.address), bytesOf(operand, *allocation).size());
    return memory;
}

/// An operand whose size is not known counts as set to its buffer's end, but cannot be said to race.
void Checker::calledLibrary(const Work& work, const std::vector<Operand>& operands) {
    queue(work);
    latestLibraryCall_ = work;
    if (!checksOrder_) return;
    // A matrix may come as thousands of columns, so those of one allocation are checked together.
    std::vector<Operand> inOrder = operands;
    std::ranges::sort(inOrder, {}, &Operand::address);
    std::map<const Allocation*, std::pair<MemoryUse, ByteRanges>> uses;
    for (const Operand& operand : inOrder) {
        const Allocation* allocation = allocations_.find(operand.address);
        const ByteRange bytes = allocation ? bytesOf(operand, *allocation) : ByteRange();
        if (bytes.size() == 0) continue;
        auto& [use, set] = uses[allocation];
        if (operand.reads && operand.bytes > 0) use.read.append(bytes);
        if (operand.writes && operand.bytes > 0) use.written.append(bytes);
        if (operand.writes) set.append(bytes);
    }
    for (const auto& [allocation, bytes] : uses) {
        uses_.add(work, *allocation, bytes.first);
        unset_.checkLibraryInput(*allocation, bytes.first.read, work);
        unset_.set(*allocation, bytes.second, {work});
    }
}

LaunchChecks Checker::checksFor(const PassedArguments& launch, const KernelCall& call) {
    std::map<const Allocation*, bool> mayBeWritten;
    for (std::size_t k = 0; k < launch.bytes.size(); ++k)
        forEachWord(launch.bytes[k], [&](std::int64_t, const char* word) {
            mayBeWritten[allocations_.find(word)] |= launch.function->writesThrough[k];
        });
    LaunchChecks checks{.history = &races_[launch.function]};
    if (checksEveryBlock_)
        checks.history->next = Following::Thorough;
    else
        checks.mostFollowed = budget_.allowance(call);
    for (const auto& [start, allocation] : allocations_.all()) {
        const auto passed = mayBeWritten.find(&allocation);
        checks.memory.push_back({allocation.startOnDevice(), unset_.of(allocation),
                                 passed != mayBeWritten.end() && !passed->second && allocation.owner.pointer});
    }
    return checks;
}

void Checker::launch(const PassedArguments& launch, KernelCall& call,
                     const std::function<std::optional<LaunchOutcome>()>& run) {
    constexpr std::size_t mostSuspects = 16;
    queue(launch.work);
    const LaunchChecks checks = checksKernels() ? checksFor(launch, call) : LaunchChecks();
    call.checks = checksKernels() ? &checks : nullptr;
    const auto outcome = run();
    if (outcome) take(*outcome, launch, call);
    call.checks = nullptr;
    if (outcome ? outcome->hasPrinted : call.prints) printing_[launch.work.stream] = launch.work;
    if (isSimulated_) return;
    latestOnGpu_.push_back(launch);
    if (latestOnGpu_.size() > mostSuspects) latestOnGpu_.pop_front();
}

void Checker::take(const LaunchOutcome& outcome, const PassedArguments& launch, const KernelCall& call) {
    const Work& work = launch.work;
    const auto allocationAt = [&](const char* start) -> const Allocation& {
        if (const Allocation* found = allocations_.find(start)) return *found;
        return std::ranges::find(allocations_.all(), start,
                                 [](const auto& entry) { return entry.second.startOnDevice(); })
            ->second;
    };
    for (const CheckedUse& use : outcome.report.uses) pitches_.used(allocationAt(use.memory), use.bytes, work);
    capture::LaunchChecked checked{work.number, outcome.report.hazards};
    for (UnsetUse use : outcome.report.unsetUses) {
        const Allocation& allocation = allocationAt(use.memory);
        if (pitches_.isIgnored(allocation)) continue;
        if (const int bytes = pointers_.elementBytesOf(allocation, launch); bytes > 0) use.elementBytes = bytes;
        checked.findings.push_back(
            unset_.findingOf(use, allocation, work, threadText(call.shape, use.thread, use.block)));
    }
    if (const auto& fault = outcome.fault) {
        Finding& finding = *checked.findings.insert(checked.findings.begin(), fault->finding);
        if (fault->address)
            pointers_.explain(finding, std::bit_cast<const char*>(*fault->address), fault->elementBytes, launch);
    } else if (call.checks && !outcome.isEstimate) {
        checked.uncheckedBlocks = outcome.report.uncheckedBlocks;
    }
    const Source* file = sites.fileNamed(launch.function->file);
    for (Finding& finding : checked.findings) finding.file = file ? file->name : launch.function->file;
    writeToLog(checked);

    if (outcome.fault || outcome.isEstimate) workFailed();
    budget_.settle(outcome);
    for (const CheckedUse& use : outcome.report.uses) {
        const Allocation& allocation = allocationAt(use.memory);
        uses_.add(work, allocation, use.bytes);
        if (use.set.empty() || !unset_.of(allocation)) continue;
        unset_.set(
            allocation, use.set,
            {work, call.shape.grid.volume() * call.shape.block.volume(), pointers_.elementBytesOf(allocation, launch)});
    }
}

void Checker::faulted(Finding fault) {
    if (const auto& call = latestLibraryCall_; call && !order.hasEnded(*call)) {
        if (std::ranges::all_of(latestOnGpu_, [&](const PassedArguments& it) { return order.hasEnded(it.work); }))
            return findings.add(
                {.kind = fault.kind,
                 .message = i18n("A library's kernel has faulted. The latest call was {} on {}.", call->kernel,
                                 sites.text(call->place)),
                 .fix = translated("Check that the library is given device memory, and sizes that fit it. The "
                                   "simulator names the argument for the calls that it covers."),
                 .marks = {{call->place, translated("the latest call of a library")}},
                 .operations = {call->number}});
        fault.message += i18n(" It may also have been {} on {}.", call->kernel, sites.text(call->place));
    }
    capture::Faulted faulted{std::move(fault)};
    for (const PassedArguments& launch : latestOnGpu_)
        if (faulted.fault.kind == FindingKind::OutOfBounds && !faulted.suspect && !order.hasEnded(launch.work) &&
            pointers_.explain(faulted.fault, launch))
            faulted.suspect = launch.work.number;
    writeToLog(faulted);
}

void Checker::guardMemory(const std::function<bool()>& canCatchFaults) {
    uses_.dropEnded();
    if (std::erase_if(printing_, [&](const auto& latest) { return order.hasEnded(latest.second); }) > 0)
        hasEndedPrinting_ = true;
    const auto away = streams_.awayFromHost();
    if (isSimulated_ && !(uses_.all().empty() && away.empty()) && canCatchFaults()) guard_.raise(away);
}

void Checker::ended(std::int64_t printCalls) {
    guard_.lower();
    // A GPU counts the calls of all launches together, so those that were waited for may have made them.
    if (!printing_.empty() && (isSimulated_ || (printCalls > 0 && !hasEndedPrinting_)))
        findings.add(pendingOutputFinding(printing_.rbegin()->second, sites));
}

void Checker::reportLeaks(const AllocationFilter& isProgramsToFree) {
    for (Finding& leak : leakFindings(allocations_, isProgramsToFree, sites)) findings.add(std::move(leak));
}

void Checker::readClock(const void* returnAddress, const void* earlierReturnAddress) {
    if (sites.returningTo(returnAddress).line == 0) return; // The standard library reads clocks to wait.
    const auto [earlier, isFirst] = clockReadings_.try_emplace(std::this_thread::get_id());
    if (const SourceLine place = sites.returningTo(earlierReturnAddress); isFirst && place.line > 0)
        earlier->second.stack = {place};
    const ClockReading reading{sites.stack(), queued_};
    for (const auto& [stream, work] : order.unfinished()) {
        if (earlier->second.stack.empty() || work.kind == Work::Kind::Fill || work.thread != earlier->first ||
            work.number < std::max(earlier->second.queuedBefore, polledAt_))
            continue;
        findings.add(timerFinding(earlier->second, reading, work, sites));
        break;
    }
    earlier->second = reading;
}

void Checker::lendToSystem(std::span<const char> memory, bool isWritten) {
    guard_.lend(memory.data());
    const Allocation* allocation = guard_.guardedAt(memory.data());
    if (!allocation) return;
    const std::int64_t begin = allocation->offsetOf(memory.data());
    const ByteRange bytes{begin, std::min(begin + std::ssize(memory), std::ssize(allocation->bytes))};
    uses_.checkHost(*allocation, bytes, isWritten, [&] { return sites.stack(); });
    streams_.touchOnHost(memory, isWritten, sites.here());
    guard_.open(*allocation, bytes);
}

Checker::Outcome Checker::metGuard(const char* address, bool writes, const void* instruction) {
    const Allocation* allocation = guard_.guardedAt(address);
    if (!allocation) {
        // Another thread's call may have lowered the guard since.
        const Allocation* found = allocations_.find(address);
        if (!isSimulated_ || !found || !found->isOnHost() || found->isRegistered) return Outcome::NotOurs;
        guard_.open(*found);
        return Outcome::GoesOn;
    }
    const std::int64_t offset = allocation->offsetOf(address);
    auto stack = sites.stack(instruction);
    const auto fetched = streams_.touchOnHost({address, 1}, writes, stack.empty() ? SourceLine() : stack[0]);
    if (fetched && !uses_.all().contains(allocation)) {
        guard_.admit(*fetched);
        return Outcome::GoesOn;
    }
    if (uses_.checkHost(*allocation, {offset, offset + 1}, writes, [&] { return stack; })) {
        guard_.closeAgain();
        guard_.open(*allocation);
        return Outcome::GoesOn;
    }
    return guard_.openForOneAccess(*allocation, offset) ? Outcome::GoesOnForOneInstruction : Outcome::GoesOn;
}

void Checker::crashed(std::span<const char* const> addresses, bool writes, const void* instruction) {
    auto stack = sites.stack(instruction);
    stack.resize(2);
    const SourceLine place = stack[0];
    for (const char* address : addresses)
        if (auto fault = pointers_.hostAccess(address, writes, place, stack[1])) return findings.add(*std::move(fault));
    findings.add(
        {.kind = FindingKind::Crash,
         .message =
             i18n("{}, the host uses an address that it does not have, and the program crashes.", sites.on(place)),
         .fix = translated("Check the pointers on this line, and that each array is as large as its use needs."),
         .marks = {{place, translated("the program crashes here")}}});
}

} // namespace gg::runtime
