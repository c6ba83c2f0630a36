#include "core/runtime/snapshots.h"

#include "core/gpu/driver.h"
#include "core/launch/snapshot.h"
#include "core/runtime/log.h"
#include "core/runtime/tensor_maps.h"

namespace gg::runtime {
namespace {

void logPieces(capture::KeptPiece piece, std::string_view bytes) {
    constexpr std::size_t pieceBytes = 1 << 18;
    static const std::string& zeros = *new std::string(pieceBytes, '\0');
    capture::Entry entry(std::move(piece));
    auto& own = std::get<capture::KeptPiece>(entry);
    for (; std::cmp_less(own.offset, bytes.size()); own.offset += pieceBytes) {
        const std::string_view part = bytes.substr(own.offset, pieceBytes);
        if (zeros.starts_with(part)) continue;
        own.bytes = part;
        writeToLog(entry);
    }
}

} // namespace

std::vector<Snapshots::Part> Snapshots::partsOf(const Function& function, const KernelCall& call) const {
    using enum BoundArgument::Role;
    std::vector<Part> parts;
    std::map<const char*, const Allocation*> reached;
    for (const auto& bytes : call.arguments) {
        parts.push_back({{.scalar = bytes}});
        forEachWord(bytes, [&](std::int64_t, const char* word) {
            if (const Allocation* found = allocations_.find(word)) reached[found->bytes.data()] = found;
        });
    }
    // A kernel that loads pointers may reach any allocation, and only the contents of memory will tell which.
    for (const auto& [start, allocation] : allocations_.all())
        if (function.loadsPointers && allocation.owner.pointer && allocation.kind != MemoryKind::Pinned)
            reached[start] = &allocation;
    // A name in quotes gives way to that of a parameter, once the kernel's signature is known.
    for (const auto& [start, allocation] : reached)
        parts.push_back({{.name = allocation->owner.pointer ? allocation->quoted() : allocation->name,
                          .buffer = Contents{Element::U8},
                          .mayBeWritten = true,
                          .role = Pointee},
                         allocation->bytes});
    for (const auto& name : function.variables)
        parts.push_back({{.name = name, .role = Variable}, function.module->variables.at(name)});
    return parts;
}

bool Snapshots::addTextures(std::vector<Part>& parts, const Function& function) const {
    for (const auto& [parameter, offset, isSurface] : function.handles.places) {
        const std::string bytes = parts[parameter].argument.scalar;
        std::uint64_t handle = 0;
        if (offset + sizeof handle > bytes.size()) return false;
        std::memcpy(&handle, &bytes[offset], sizeof handle);
        const auto found = textures_.objects.find({handle, isSurface});
        if (found == textures_.objects.end()) continue; // The kernel may not use it in this launch.
        const BoundTexture& object = found->second;
        if (!allocations_.find(object.texels.data()) || std::ssize(object.texels) < object.layout.bytes()) return false;
        Part part{{.buffer = Contents{object.layout.element}, .texture = object.layout, .mayBeWritten = isSurface},
                  object.texels};
        if (bytes.size() == sizeof handle) {
            parts[parameter] = part;
            continue;
        }
        // A handle in a struct is linked as a pointer is. Variables must stay last.
        part.argument.name = isSurface ? translated("a surface") : translated("a texture");
        part.argument.role = BoundArgument::Role::Pointee;
        const auto added = parts.insert(parts.end() - std::ssize(function.variables), part);
        parts[parameter].argument.pointers.push_back({static_cast<std::int64_t>(offset), added - parts.begin()});
    }
    return function.handles.areAllKnown;
}

void Snapshots::consider(int stream, std::int64_t number, const Function& function, const KernelCall& call) {
    constexpr std::size_t mostParts = 512;
    if (!kept_.hasRoomFor(0, true)) return;
    const bool isNew = seen_.insert(call.name()).second;
    if (!kept_.hasRoomFor(0, isNew)) return;
    auto parts = partsOf(function, call);
    if (!addTextures(parts, function)) return;
    std::int64_t bytes = 0;
    for (const Part& part : parts) bytes += std::ssize(part.memory);
    if (parts.size() > mostParts || !kept_.hasRoomFor(bytes, isNew)) return;
    try {
        for (Part& part : parts) {
            // Memory that need not be searched for pointers goes from the simulator to the log without a copy.
            if (isSimulated_ && part.argument.buffer && !function.loadsPointers)
                logPieces({number, &part - parts.data()}, {streams_.onHost(part.memory.data()), part.memory.size()});
            else if (!part.memory.empty())
                part.bytes = streams_.keep(stream, part.memory);
        }
    } catch (const DriverError& error) {
        if (error.result == CUDA_ERROR_OUT_OF_MEMORY) return; // The launch itself can still run.
        throw;
    }
    pending_[number] = std::move(parts);
    kept_.add(bytes);
}

std::vector<capture::SnapshotTaken> Snapshots::collect() {
    std::vector<capture::SnapshotTaken> taken;
    for (auto& [number, parts] : std::exchange(pending_, {})) {
        std::map<const char*, std::int64_t> byEnd;
        for (std::int64_t k = 0; k < std::ssize(parts); ++k)
            if (parts[k].argument.role == BoundArgument::Role::Pointee && !parts[k].argument.texture)
                byEnd[parts[k].memory.data() + parts[k].memory.size()] = k;
        Snapshot arguments;
        for (Part& part : parts) {
            BoundArgument& argument = arguments.emplace_back(std::move(part.argument));
            std::string& bytes = argument.buffer ? argument.buffer->data : argument.scalar;
            if (part.bytes) bytes = part.bytes();
            makeTensorMapsPortable(bytes);
            if (argument.buffer) argument.buffer->count = std::ssize(part.memory) / sizeOf(argument.buffer->element);
            if (byEnd.empty()) continue;
            forEachWord(bytes, [&, &all = parts](std::int64_t at, const char* word) {
                if (word > byEnd.rbegin()->first) return;
                const std::int64_t target =
                    (word == byEnd.rbegin()->first ? std::prev(byEnd.end()) : byEnd.upper_bound(word))->second;
                if (word >= all[target].memory.data())
                    argument.pointers.push_back({at, target, word - all[target].memory.data()});
            });
        }
        taken.push_back({number, std::move(arguments)});
    }
    return taken;
}

} // namespace gg::runtime
