#include "core/base/signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

namespace gg {
namespace {

// A handler may do almost nothing, so it only wakes the thread that does the work.
std::atomic<int> latestSignal;
sem_t signalArrivals;

void noteSignal(int signal) {
    latestSignal = signal;
    ::sem_post(&signalArrivals);
}

std::mutex deferralMutex;
DeferredSignal* deferral = nullptr;

void signalChildren(int signal) {
    for (const pid_t child : leftovers().children) ::kill(child, signal);
}

void suspendWithChildren() {
    const std::scoped_lock lock(leftovers().mutex);
    signalChildren(SIGSTOP);
    std::signal(SIGTSTP, SIG_DFL);
    std::raise(SIGTSTP); // This returns when the shell lets the process go on.
    std::signal(SIGTSTP, noteSignal);
    signalChildren(SIGCONT);
}

[[noreturn]] void endBySignal(int signal) {
    // The lock is never released, so other threads can neither start anything nor report that a child has died.
    leftovers().mutex.lock();
    signalChildren(SIGKILL);
    std::error_code ignored;
    for (const Path& folder : leftovers().folders) std::filesystem::remove_all(folder, ignored);
    // A shell leaves its loop only if the signal itself ends the process.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    std::_Exit(128 + signal);
}

} // namespace

Leftovers& leftovers() {
    static Leftovers& all = *new Leftovers; // It outlives the static objects that are listed in it.
    return all;
}

void tidyUpOnSignals() {
    ::sem_init(&signalArrivals, 0, 0);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGTSTP})
        if (std::signal(signal, noteSignal) == SIG_IGN) std::signal(signal, SIG_IGN);
    std::thread([] {
        while (TEMP_FAILURE_RETRY(::sem_wait(&signalArrivals)) == 0) {
            if (const int signal = latestSignal; signal == SIGTSTP)
                suspendWithChildren();
            else
                DeferredSignal::handle(signal);
        }
    }).detach();
}

void DeferredSignal::handle(int signal) {
    // One event may bring a signal twice: `timeout` sends it to the process, and then to the process's group.
    constexpr std::chrono::milliseconds echoTime(500);
    static std::chrono::steady_clock::time_point deferredAt;
    const auto now = std::chrono::steady_clock::now();
    const std::scoped_lock lock(deferralMutex);
    if (!deferral || (deferral->signal_ != 0 && now - deferredAt > echoTime)) endBySignal(signal);
    if (deferral->signal_ != 0) return;
    deferredAt = now;
    deferral->signal_ = signal;
    deferral->stop_.request_stop();
}

DeferredSignal::DeferredSignal() {
    const std::scoped_lock lock(deferralMutex);
    deferral = this;
}

DeferredSignal::~DeferredSignal() {
    const std::scoped_lock lock(deferralMutex);
    deferral = nullptr;
    if (signal_ != 0) endBySignal(signal_);
}

} // namespace gg
