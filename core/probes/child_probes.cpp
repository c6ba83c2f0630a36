#include "core/probes/child_probes.h"

#include "core/base/numbers.h"
#include "core/detail/sites.h"
#include "core/ptx/launches.h"
#include "core/ptx/parser.h"

#include <fmt/core.h>

#include <algorithm>

namespace gg::children {
namespace {

static_assert(sizeof(Note) == 72 && slotsAt % 16 == 0, "The PTX below counts on these.");

/// Sets %arena, and %note to a new note in it, with the fields that both kinds have. It takes %buffer.
std::string newNote() {
    return fmt::format(R"(
        ld.global.u64 %arena, [{}]; atom.global.add.u64 %wide, [%arena], 1; min.u64 %wide, %wide, {};
        mad.lo.u64 %note, %wide, 72, %arena; add.u64 %note, %note, {};
        ld.shared.u64 %wide, [gg_own_slots]; st.global.u64 [%note], %wide; st.global.u64 [%note+8], %buffer;
        mov.u32 %a, %ctaid.z; mov.u32 %b, %nctaid.y; mov.u32 %c, %ctaid.y; mad.lo.u32 %a, %a, %b, %c;
        mov.u32 %b, %nctaid.x; mov.u32 %c, %ctaid.x; mad.lo.u32 %a, %a, %b, %c; st.global.u32 [%note+16], %a;
        mov.u32 %a, %tid.z; mov.u32 %b, %ntid.y; mov.u32 %c, %tid.y; mad.lo.u32 %a, %a, %b, %c;
        mov.u32 %b, %ntid.x; mov.u32 %c, %tid.x; mad.lo.u32 %a, %a, %b, %c; st.global.u32 [%note+20], %a;)",
                       arenaVariable, mostNotes, notesAt);
}

/// Sets %entry to the place of %kernel among the entries, and %offset to that of the probes' parameters.
std::string findEntry(const ptx::Module& module) {
    std::string code = "mov.u32 %entry, 0; mov.u64 %offset, 0;";
    for (int number = 0; const ptx::Function* entry : module.entries())
        code += fmt::format("mov.u64 %wide, {}; setp.eq.u64 %holds, %wide, %kernel;"
                            "selp.u32 %entry, {}, %entry, %holds; selp.u64 %offset, {}, %offset, %holds;",
                            entry->name, number++, roundUp<std::int64_t>(ptx::parameterOffsets(*entry).back(), 8));
    return code;
}

/// The slots' size is that of gg::Slots. A grid without room gets 0 slots for each block, so its blocks share them.
std::string bufferWrapper(const ptx::Module& module, int words) {
    return fmt::format(R"(
    .func (.param .b64 result) gg_buffer_for(.param .b64 kernel, .param .align 4 .b8 grid[12],
                                             .param .align 4 .b8 block[12], .param .b32 bytes, .param .b32 line) {{
        .reg .pred %holds; .reg .b32 %a, %b, %c, %entry, %each, %size<7>;
        .reg .b64 %kernel, %buffer, %arena, %note, %wide, %offset, %blocks, %room, %slots;
        ld.param.u64 %kernel, [kernel]; ld.param.u32 %size6, [bytes];
        ld.param.u32 %size0, [grid]; ld.param.u32 %size1, [grid+4]; ld.param.u32 %size2, [grid+8];
        ld.param.u32 %size3, [block]; ld.param.u32 %size4, [block+4]; ld.param.u32 %size5, [block+8];
        {{
            .param .b64 p0; .param .align 4 .b8 p1[12]; .param .align 4 .b8 p2[12]; .param .b32 p3; .param .b64 got;
            st.param.b64 [p0], %kernel; st.param.b32 [p3], %size6;
            st.param.b32 [p1], %size0; st.param.b32 [p1+4], %size1; st.param.b32 [p1+8], %size2;
            st.param.b32 [p2], %size3; st.param.b32 [p2+4], %size4; st.param.b32 [p2+8], %size5;
            call (got), {call}, (p0, p1, p2, p3);
            ld.param.b64 %buffer, [got];
        }}
        {findEntry} {newNote}
        ld.param.u32 %a, [line]; st.global.v2.u32 [%note+24], {{%entry, %a}};
        st.global.v2.u32 [%note+40], {{%size0, %size1}}; st.global.v2.u32 [%note+48], {{%size2, %size3}};
        st.global.v2.u32 [%note+56], {{%size4, %size5}}; st.global.u32 [%note+64], %size6;

        mul.lo.u32 %a, %size1, %size2; mul.wide.u32 %blocks, %size0, %a; min.u64 %blocks, %blocks, {mostSlotBytes};
        mul.lo.u32 %a, %size3, %size4; mad.lo.u32 %a, %a, %size5, 63; shr.u32 %each, %a, 5; min.u32 %each, %each, 33;
        mad.lo.u32 %a, %each, {slotBytes}, {reducedBytes}; cvt.u64.u32 %room, %a;
        mad.lo.u64 %room, %room, %blocks, 15; and.b64 %room, %room, -16;
        setp.le.u64 %holds, %room, {mostSlotBytes}; selp.u64 %wide, %room, 0, %holds;
        atom.global.add.u64 %slots, [%arena+8], %wide;
        add.u64 %wide, %slots, %room; setp.le.u64 %holds, %wide, {mostSlotBytes};
        add.u64 %slots, %slots, {slotsAt}; selp.u64 %slots, %slots, {spareSlotsAt}, %holds;
        add.u64 %slots, %slots, %arena; selp.u32 %each, %each, 0, %holds; st.global.u64 [%note+32], %slots;

        setp.ne.u64 %holds, %buffer, 0; add.u64 %wide, %buffer, %offset;
        @%holds st.u64 [%wide], %slots; @%holds st.u32 [%wide+8], %each;
        st.param.b64 [result], %buffer; ret;
    }})",
                       fmt::arg("call", ptx::parameterBufferCall), fmt::arg("findEntry", findEntry(module)),
                       fmt::arg("newNote", newNote()), fmt::arg("mostSlotBytes", mostSlotBytes),
                       fmt::arg("slotBytes", 8 * words), fmt::arg("reducedBytes", 16 * words),
                       fmt::arg("slotsAt", slotsAt), fmt::arg("spareSlotsAt", spareSlotsAt));
}

std::string launchWrapper(const std::string& launch) {
    return fmt::format(R"(
    .func (.param .b32 result) gg_launch{}(.param .b64 buffer, .param .b64 stream) {{
        .reg .b32 %a, %b, %c, %error; .reg .b64 %buffer, %stream, %arena, %note, %wide;
        ld.param.u64 %buffer, [buffer]; ld.param.u64 %stream, [stream];
        {}
        {{
            .param .b64 p0; .param .b64 p1; .param .b32 got;
            st.param.b64 [p0], %buffer; st.param.b64 [p1], %stream;
            call (got), {}, (p0, p1);
            ld.param.b32 %error, [got];
        }}
        mov.u32 %a, -1; st.global.v2.u32 [%note+24], {{%a, %error}}; st.global.u64 [%note+32], %stream;
        st.param.b32 [result], %error; ret;
    }})",
                       launch, newNote(), launch);
}

std::string declarationOf(const std::string& wrapper) { return wrapper.substr(0, wrapper.find('{')) + ';'; }

} // namespace

bool launches(const ptx::Module& module, const ptx::Function& entry) {
    return ptx::mentions(module.reachableFrom(entry), ptx::parameterBufferCall);
}

void probeLaunches(ptx::Module& module, const std::vector<std::string>& entries, bool countsCycles) {
    std::vector<std::string> parents;
    std::unordered_map<const ptx::Instruction*, SiteMap::Marks> marks;
    for (const std::string& entry : entries) {
        if (!launches(module, module.entry(entry))) continue;
        parents.push_back(entry);
        marks.merge(findSites(module, module.entry(entry)).marks);
    }
    if (parents.empty()) return;

    std::map<std::string, std::string> wrappers{{"", bufferWrapper(module, countsCycles ? 2 : 1)}};
    ptx::forEach<ptx::Function>(module.items, [&](ptx::Function& function) {
        ptx::forEach<ptx::Instruction>(function.body, [&](ptx::Instruction& instruction) {
            const std::string callee(ptx::calleeOf(instruction));
            if (callee == ptx::parameterBufferCall) {
                instruction.operands.at(1).text = "gg_buffer_for";
                instruction.operands.at(2).parts.push_back(
                    {ptx::Operand::Kind::Constant, std::to_string(marks[&instruction].line)});
            } else if (callee.starts_with(ptx::launchCall)) { // It has another name with per-thread streams.
                instruction.operands.at(1).text = "gg_launch" + callee;
                wrappers.try_emplace(callee, launchWrapper(callee));
            }
        });
        if (!function.isDefined || std::ranges::count(parents, function.name) == 0) return;
        // A called function cannot read the entry's parameters. Each thread stores the same value before it loads it.
        const auto start = ptx::parseStatements(
            "{ .reg .b64 %gg_own; ld.param.u64 %gg_own, [gg_records]; st.shared.u64 [gg_own_slots], %gg_own; }");
        function.body.insert(function.body.begin(), start.begin(), start.end());
    });
    std::string declarations = fmt::format(".global .u64 {}; .shared .u64 gg_own_slots;", arenaVariable);
    for (const auto& [callee, wrapper] : wrappers) {
        declarations += declarationOf(wrapper);
        module.items.push_back(ptx::parse(wrapper).items.at(0));
    }
    module.insertBeforeFunctions(ptx::parse(declarations).items);
}

} // namespace gg::children
