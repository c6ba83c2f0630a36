#include "core/sim/symbols.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/launch/expression.h"
#include "core/ptx/names.h"

namespace gg::sim {
Symbols::Symbols(Program& decoded, GlobalMemory& global, Variables& variables)
    : program(decoded), memory(global), variables_(variables) {
    program.framePointer = temporary(64);
    const Shape& shape = program.shape;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto special = [&](const char* name, Slot slot) {
            define(fmt::format("{}.{}", name, axisNames[axis]), {.slot = slot});
        };
        special("%tid", program.threadIndex[axis] = temporary(32));
        varying.insert(program.threadIndex[axis].word);
        special("%ctaid", program.blockIndex[axis] = temporary(32));
        special("%ntid", constant(shape.block[axis], 32));
        special("%nctaid", constant(shape.grid[axis], 32));
    }
}

Slot Symbols::temporary(int bits) {
    const auto grow = [&](std::size_t words) {
        program.words.resize(program.words.size() + words);
        return static_cast<std::uint32_t>(program.words.size() - words);
    };
    if (bits > 128) throw Refusal("registers of {} bits", bits);
    if (bits > 64) return {grow(4 * laneCount), 128};
    if (bits > 1) return {grow(bits > 32 ? 2 * laneCount : laneCount), static_cast<std::uint8_t>(bits > 32 ? 64 : 32)};
    if (nextPredicate_ % laneCount == 0) nextPredicate_ = grow(laneCount); // Predicates share a row.
    return {nextPredicate_++, 1};
}

Slot Symbols::newRegister(int bits, Routine& routine) {
    const Slot slot = temporary(bits);
    if (slot.bits > 64)
        std::ranges::copy(halvesOf(slot), std::back_inserter(routine.registers));
    else
        routine.registers.push_back(slot);
    return slot;
}

Slot Symbols::constant(Bits value, int bits) {
    Slot& slot = constants_[{value, bits}];
    if (slot.bits != 0) return slot;
    slot = temporary(bits);
    for (int lane = 0; lane < laneCount; ++lane) Registers(program.words.data()).set(slot, lane, value);
    return slot;
}

Slot Symbols::perLane(const std::function<Bits(int)>& valueOf) {
    const Slot slot = temporary(32);
    for (int lane = 0; lane < laneCount; ++lane) Registers(program.words.data()).set(slot, lane, valueOf(lane));
    varying.insert(slot.word);
    return slot;
}

Bits Symbols::literal(const std::string& text, const Type& type) {
    const std::string prefix = lowerCase(text.substr(0, 2));
    if (prefix == "0f" || prefix == "0d") {
        const Bits bits = std::strtoull(text.c_str() + 2, nullptr, 16);
        const Type& written = prefix == "0f" ? f32 : f64;
        return type.isReal() && type.bits != written.bits ? bitsOf(realOf(bits, written), type) : bits;
    }
    const Number value = Expression(text, {{"WARP_SZ", laneCount}}).value();
    if (const auto* whole = std::get_if<std::int64_t>(&value); whole && (!type.isReal() || type.count > 1))
        return *whole;
    if (type.isReal()) return bitsOf(gg::realOf(value), type);
    return bitsOf(gg::realOf(value), type.bits == 64 ? f64 : f32);
}

Symbol Symbols::declare(const ptx::Variable& variable, Routine* routine) {
    Symbol symbol{.kind = Symbol::Kind::Address, .size = static_cast<std::uint32_t>(variable.bytes())};
    if (variable.space == ".reg" && routine) {
        if (variable.vectorLength() > 1) throw Refusal("registers that hold vectors are not simulated");
        const int bits = variable.type().empty() ? 1 : 8 * static_cast<int>(variable.bytes());
        if (variable.range) {
            scopes_.back().ranges[variable.name] = bits;
            return symbol;
        }
        symbol = {.slot = newRegister(bits, *routine)};
    } else if ((variable.space == ".local" || variable.space == ".param") && routine) {
        symbol.kind = Symbol::Kind::Frame;
        // Compilers add to an aligned address with `or`, so the alignment that a variable asks for must hold.
        const auto alignment = static_cast<std::uint32_t>(variable.alignment());
        routine->frameAlignment = std::max(routine->frameAlignment, alignment);
        symbol.value = roundUp(routine->frameBytes, alignment);
        routine->frameBytes = symbol.value + roundUp(symbol.size, 16U);
    } else if (variable.space == ".shared") {
        symbol.value = placeShared(variable);
    } else {
        symbol.value = placeGlobal(variable);
        if (variable.space == ".const") program.constants.insert(symbol.value);
    }
    (routine ? scopes_.back() : scopes_.front()).names[variable.name] = symbol;
    return symbol;
}

void Symbols::declareArgument(const ptx::Variable& parameter, const std::string& bytes) {
    define(
        parameter.name,
        {.kind = Symbol::Kind::Argument,
         .value = program.arguments.emplace_back(allocate(translated("a parameter"), bytes.size(), bytes))->address});
}

void Symbols::declareModule(const ptx::Module& module) {
    Bits address = 0;
    ptx::forEach<ptx::Function>(module.items, [&](const ptx::Function& function) {
        if (function.isDefined) define(function.name, {.kind = Symbol::Kind::Routine, .value = address += 16});
    });
    ptx::forEach<ptx::Variable>(module.items,
                                [&](const ptx::Variable& variable) { unused_[variable.name] = &variable; });
}

std::shared_ptr<Region> Symbols::allocate(const std::string& name, std::uint64_t size, const std::string& initial,
                                          bool isManaged) {
    Region& region = memory.allocate(std::max(size, initial.size()), isManaged);
    region.name = name;
    std::ranges::copy(initial, region.bytes);
    return {&region, [&global = memory](const Region* released) { global.release(released->address); }};
}

Bits Symbols::placeGlobal(const ptx::Variable& variable) {
    if (!variables_.contains(variable.name)) {
        const std::string initial = initialBytes(variable);
        const bool isManaged = join(variable.qualifiers).find(".managed") != std::string::npos;
        variables_[variable.name] = allocate(bareName(variable.name), variable.bytes(), initial, isManaged);
    }
    return variables_[variable.name]->address;
}

Bits Symbols::placeShared(const ptx::Variable& variable) {
    const bool isDynamic = variable.bytes() == 0; // Every extern array is the same memory.
    if (isDynamic && dynamicShared_) return *dynamicShared_;
    if (program.shared.size() == 255) throw Refusal("more than 255 shared variables");
    const Bits offset = roundUp<Bits>(program.sharedBytes, std::max<Bits>(128, variable.alignment()));
    const Bits address =
        ((program.shared.size() + 1) << sharedWindowBits) + (Bits{1} << (sharedWindowBits - 1)) + offset;
    const auto size = static_cast<std::uint64_t>(isDynamic ? program.shape.sharedBytes : variable.bytes());
    // The compiler splits a small array or a struct into variables whose names end in _$_0, _$_1 and so on.
    const std::string name = bareName(variable.name.substr(0, variable.name.find("_$_")));
    program.shared.push_back({isDynamic ? translated("dynamic shared memory") : name, address, size});
    program.sharedNames.push_back(name);
    program.sharedSymbols.push_back(isDynamic ? "" : variable.name);
    program.sharedBytes = offset + size;
    if (isDynamic) dynamicShared_ = address;
    return address;
}

std::string Symbols::initialBytes(const ptx::Variable& variable) {
    std::string list = variable.initializer;
    std::erase_if(list, [](char character) { return character == '{' || character == '}'; });
    if (trim(list).empty()) return "";
    const Type type = Type::named(variable.type()).value_or(u32);
    std::string bytes;
    for (std::string text : splitList(list)) {
        if (text.starts_with("generic(")) text.erase(text.find(')'), 1).erase(0, text.find('(') + 1);
        const auto plus = std::min(text.find('+'), text.size());
        const Symbol* named = findInModule(text.substr(0, plus));
        const Bits value =
            named ? named->value + literal(fmt::format("0{}", text.substr(plus)), u64) : literal(text, type);
        bytes.append(reinterpret_cast<const char*>(&value), type.width() / 8);
    }
    // Each inner list would start a row of its own.
    if (std::ranges::count(variable.initializer, '{') > 1 && std::ssize(bytes) < variable.bytes())
        throw Refusal("an initializer that leaves out parts of its rows");
    return bytes;
}

const Symbol* Symbols::find(const std::string& name, Routine& routine) {
    const auto digits = name.find_last_not_of("0123456789") + 1;
    for (auto level = scopes_.size(); level-- > 0;) {
        NameScope* scope = &scopes_[level];
        if (const auto found = scope->names.find(name); found != scope->names.end()) return &found->second;
        for (auto length = digits; length < name.size(); ++length)
            if (const auto range = scope->ranges.find(name.substr(0, length)); range != scope->ranges.end())
                return &(scope->names[name] = {.slot = newRegister(range->second, routine)});
    }
    return findInModule(name);
}

const Symbol* Symbols::findInModule(const std::string& name) {
    if (const auto pending = unused_.extract(name)) declare(*pending.mapped(), nullptr);
    const auto found = scopes_.front().names.find(name);
    return found == scopes_.front().names.end() ? nullptr : &found->second;
}

} // namespace gg::sim
