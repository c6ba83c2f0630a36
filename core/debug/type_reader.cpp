#include "core/debug/type_reader.h"

#include <fmt/format.h>

#include <algorithm>

namespace gg::debug {
namespace {

using Kind = steps::Type::Kind;
constexpr int deepestType = 200;

/// CUDA declares these as structs around their bits, and users think of them as numbers.
std::optional<Element> realWrappedBy(const std::string& name) {
    if (name == "__half") return Element::F16;
    if (name == "__nv_bfloat16") return Element::BF16;
    return std::nullopt;
}

steps::Type scalarOf(steps::Type type, Kind kind, char letter) {
    const auto element =
        elementNamed(fmt::format("{}{}", letter, type.bytes == 16 && letter != 'f' ? 64 : 8 * type.bytes));
    if (!element) return type;
    type.kind = kind;
    type.element = *element;
    return type;
}

std::int64_t offsetOf(const Die& member) {
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    auto location = member.attribute(DW_AT_data_member_location);
    return location && dwarf_getlocation(&*location, &operations, &count) == 0 && count == 1
               ? static_cast<std::int64_t>(operations->number)
               : 0;
}

} // namespace

int TypeReader::typeOf(const Die& user) {
    constexpr std::array transparent{DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_restrict_type};
    auto entry = user.type();
    for (int k = 0; entry && k < deepestType && std::ranges::count(transparent, entry->tag()) > 0; ++k)
        entry = entry->type();
    if (!entry || depth_ == deepestType) return add({});

    // Its number comes first, since a struct may point to itself.
    const auto [known, isNew] = known_.try_emplace(entry->offset(), std::ssize(types_));
    if (!isNew) return known->second;
    const int number = add({});
    ++depth_;
    steps::Type type = read(*entry);
    --depth_;
    types_[number] = std::move(type);
    return number;
}

int TypeReader::add(steps::Type type) {
    types_.push_back(std::move(type));
    return static_cast<int>(types_.size()) - 1;
}

steps::Type TypeReader::read(const Die& entry) {
    steps::Type type{.name = entry.name(), .bytes = entry.number(DW_AT_byte_size).value_or(0)};
    switch (entry.tag()) {
    case DW_TAG_base_type:
        switch (entry.number(DW_AT_encoding).value_or(0)) {
        case DW_ATE_boolean: return scalarOf(type, Kind::Bool, 'u');
        case DW_ATE_float: return scalarOf(type, Kind::Number, 'f');
        case DW_ATE_signed:
        case DW_ATE_signed_char: return scalarOf(type, Kind::Number, 'i');
        default: return scalarOf(type, Kind::Number, 'u');
        }
    case DW_TAG_enumeration_type:
        for (const Die& enumerator : entry.children())
            type.members.push_back({enumerator.name(), 0, enumerator.number(DW_AT_const_value).value_or(0)});
        return scalarOf(type, Kind::Enum, 'i');
    case DW_TAG_pointer_type: return {Kind::Pointer, "", 8, Element::U64, typeOf(entry)};
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type: return {Kind::Reference, "", 8, Element::U64, typeOf(entry)};
    case DW_TAG_array_type: return arrayOf(entry);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        if (const auto real = realWrappedBy(type.name)) return {Kind::Number, type.name, 2, *real};
        type.kind = Kind::Struct;
        for (const Die& child : entry.children())
            if ((child.tag() == DW_TAG_member && !child.attribute(DW_AT_declaration)) ||
                child.tag() == DW_TAG_inheritance)
                type.members.push_back(memberOf(child));
        return type;
    default: return type;
    }
}

/// An array with several axes becomes an array of arrays.
steps::Type TypeReader::arrayOf(const Die& entry) {
    int inner = typeOf(entry);
    auto axes = entry.children();
    std::ranges::reverse(axes);
    for (const Die& axis : axes) {
        const std::int64_t count = std::max<std::int64_t>(
            0, axis.number(DW_AT_count).value_or(axis.number(DW_AT_upper_bound).value_or(-1) + 1));
        inner = add({.kind = Kind::Array, .bytes = count * types_[inner].bytes, .target = inner, .count = count});
    }
    return types_[inner];
}

steps::Member TypeReader::memberOf(const Die& entry) {
    steps::Member member{entry.name(), typeOf(entry), offsetOf(entry)};
    // NVIDIA's front end turns a base class into a member, and makes up names for nameless ones.
    if (member.name.starts_with("__b_") || member.name.starts_with("__nv_no_debug") ||
        member.name.starts_with("__anon"))
        member.name.clear();
    if (const auto bits = entry.number(DW_AT_bit_size)) {
        // DWARF 2 counts from the most significant bit.
        const std::int64_t unit = 8 * entry.number(DW_AT_byte_size).value_or(0);
        member.bits = static_cast<int>(*bits);
        member.firstBit =
            static_cast<int>(std::max<std::int64_t>(0, unit - entry.number(DW_AT_bit_offset).value_or(0) - *bits));
    }
    return member;
}

} // namespace gg::debug
