#pragma once

#include "core/device/limits.h"
#include "core/ptx/handles.h"
#include "core/ptx/module.h"
#include "core/runtime/allocations.h"
#include "core/toolkit/assembler.h"

#include <deque>

namespace gg::runtime {

/// The device code of one source file.
struct Module {
    std::string text;
    std::vector<std::pair<void**, std::string>> managed; ///< Host pointers that must get these variables' addresses

    std::optional<int> number; ///< While it is loaded

    // These are set when the module is first loaded.
    int source = 0;
    ptx::Module ptx;
    Assembled plain;
    std::string probedCubin;
    std::map<std::string, std::span<char>> variables;

    /// Gives it new variables each time. For a GPU it is assembled with the probes.
    void load(Streams& streams, const DeviceInfo& device);
};

struct Function {
    Module* module = nullptr;
    std::string entry;
    /// What the program has set.
    struct Preferences {
        std::optional<std::int64_t> mostDynamicShared;
        int carveout = -1; ///< A percentage, or -1 for the default
    } preferences;

    // These are set by `prepare`.
    const ptx::Function* code = nullptr;
    bool prints = false;
    KernelResources resources;
    std::vector<std::string> variables; ///< The module's variables that this kernel names
    std::string name, file;             ///< As the user knows it, and the file that its lines are in
    std::vector<bool> writesThrough;    ///< For each parameter
    bool mayTellHost = false;           ///< Whether it has what a kernel needs to signal the host while it runs
    bool loadsPointers = false;
    ptx::Handles handles;

    /// The module must be loaded.
    void prepare(const DeviceInfo& device);
    int mostThreads(const DeviceInfo& device) const;
    std::int64_t dynamicSharedLimit() const {
        return preferences.mostDynamicShared.value_or(usualSharedBytes - resources.sharedBytes);
    }
};

/// What the program's start-up code has registered, by the addresses that the host knows them by.
struct Registry {
    std::deque<Module> modules;
    std::map<const void*, Function> functions;
    std::map<const void*, std::pair<Module*, std::string>> variables;
};

Registry& registry();

} // namespace gg::runtime
