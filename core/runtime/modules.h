#pragma once

#include "core/device/limits.h"
#include "core/ptx/handles.h"
#include "core/ptx/module.h"
#include "core/runtime/allocations.h"
#include "core/toolkit/assembler.h"

#include <deque>

namespace gg::runtime {

struct Function;

/// The device code of one source file, or of all that were compiled separately.
struct Module {
    std::vector<std::string> units; ///< The PTX of each
    bool needsLinking = false;
    int source = -1; ///< Set for PTX that the program has loaded itself. That of its sources is marked.
    std::vector<std::pair<void**, std::string>> managed; ///< Host pointers that must get these variables' addresses

    std::optional<int> number; ///< While it is loaded

    // These are set when the module is first loaded.
    std::string text;
    ptx::Module ptx;
    std::map<std::string, int> sourceOfEntry;
    Assembled plain;
    std::string probedCubin;
    std::map<std::string, std::span<char>> variables;
    std::map<std::string, const void*> handles; ///< Of the kernels that have been asked for by name

    /// Gives it new variables each time. For a GPU it is assembled with the probes.
    void load(Streams& streams, const DeviceInfo& device);
    /// For an entry that it has.
    const void* handleOf(const std::string& entry);
    const Function& function(const std::string& entry, const DeviceInfo& device);

private:
    void read();
};

struct Function {
    Module* module = nullptr;
    std::string entry;
    /// What the program has set.
    struct Preferences {
        std::optional<std::int64_t> mostDynamicShared;
        int carveout = -1; ///< A percentage, or -1 for the default
        Dim3 cluster{0, 0, 0};
        bool allowsLargeClusters = false;
        int clusterPolicy = 0;
    } preferences;

    // These are set by `prepare`.
    const ptx::Function* code = nullptr;
    int source = 0;
    bool prints = false;
    bool callsRuntime = false;
    KernelResources resources;
    std::vector<std::string> variables; ///< The module's variables that this kernel names
    std::string name, file;             ///< As the user knows it, and the file that its lines are in
    std::vector<bool> writesThrough;    ///< For each parameter
    bool mayTellHost = false;           ///< Whether it has what a kernel needs to signal the host while it runs
    bool loadsPointers = false;
    ptx::Handles handles;
    std::optional<std::vector<MachineHint>> hints; ///< Only the simulator assembles single entries, and needs these.

    /// The module must be loaded.
    void prepare(const DeviceInfo& device);
    std::optional<Dim3> ownCluster() const {
        return preferences.cluster.volume() > 0 ? preferences.cluster : code->clusterSize();
    }
    KernelCall callWith(const Shape& shape, std::vector<std::string> arguments, bool isCooperative = false) const {
        return {*module->number, entry, resources, shape, std::move(arguments), isCooperative, prints, hints};
    }
    int mostThreads(const DeviceInfo& device) const;
    /// 0 if such a block cannot be launched.
    int blocksPerSm(const DeviceInfo& device, std::int64_t threads, std::size_t sharedBytes) const;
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
