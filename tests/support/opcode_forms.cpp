#include "tests/support/opcode_forms.h"

#include "core/base/text.h"
#include "core/binding/npy.h"
#include "core/trace/container.h"
#include "tests/support/fixtures.h"

#include <cfloat>

namespace gg::test {
namespace {

/// Expands each {a,b} in turn. In the list of types, T is the instruction's last type and D the one before.
void expand(std::vector<OpcodeForm>& forms, const std::string& pattern, const std::string& types) {
    if (const auto open = pattern.find('{'); open != std::string::npos) {
        const auto close = pattern.find('}');
        for (const auto& choice : splitList(pattern.substr(open + 1, close - open - 1)))
            expand(forms, std::string(pattern).replace(open, close + 1 - open, choice), types);
        return;
    }
    const auto last = pattern.rfind('.');
    const auto before = pattern.rfind('.', last - 1);
    auto list = splitList(types);
    for (auto& type : list) {
        if (type == "T") type = pattern.substr(last + 1);
        if (type == "D") type = pattern.substr(before + 1, last - before - 1);
    }
    forms.push_back({pattern, list});
}

int widthOf(const std::string& type) {
    if (type == "pred") return 1;
    return type.ends_with("x2") ? 32 : std::max(16, std::stoi(type.substr(type.find_first_of("123468"))));
}

std::uint64_t edgeValue(const std::string& type, int index) {
    constexpr std::array<double, edgeValues> reals{0.0,   -0.0,     1,         -1,     0.5,     1.5,      2.5,
                                                   -2.5,  0.1,      1 / 3.0,   -255.7, 3.14159, 70000.3,  3e9,
                                                   -1e19, HUGE_VAL, -HUGE_VAL, NAN,    1e-7,    0.9999999};
    constexpr std::array<std::int64_t, edgeValues> wholes{
        0, 1, 2, 7, 15, 16, 31, 32, 33, 64, 200, 0x1234, -1, -2, -100, 0x123456789abcdef1, 0x1000001};
    if (type.ends_with("x2"))
        return edgeValue(type.substr(0, type.size() - 2), index) |
               edgeValue(type.substr(0, type.size() - 2), (index + 7) % edgeValues) << 16;
    if (type == "pred") return index % 2;
    const int bits = widthOf(type);
    const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
    if (!type.starts_with('f') && type != "bf16")
        return index < 17 ? wholes[index] : sign + index - 18; // Around the most negative
    if (index == 4) return 3;                                  // Subnormals
    if (index == 18) return sign | 0x41;
    if (type == "f64") return std::bit_cast<std::uint64_t>(index == 12 ? DBL_MAX : reals[index]);
    if (type == "f16") return std::bit_cast<std::uint16_t>(static_cast<_Float16>(index == 12 ? 65504 : reals[index]));
    return std::bit_cast<std::uint32_t>(index == 12 ? FLT_MAX : static_cast<float>(reals[index])) >> (32 - bits);
}

OpcodeAnswers answersIn(const std::vector<std::string>& names, const std::string& bits) {
    OpcodeAnswers answers;
    for (std::size_t offset = 0; const auto& name : names)
        offset += bits.copy(reinterpret_cast<char*>(answers[name].data()), sizeof answers[name], offset);
    return answers;
}

} // namespace

const std::vector<OpcodeForm>& opcodeForms() {
    static const auto forms = [] {
        // clang-format off
        const std::vector<std::pair<std::string, std::string>> patterns{
            {"{add,sub,mul.lo,mul.hi,div,rem,min,max}.{s,u}{16,32,64}", "T,T,T"}, {"{add,sub}.sat.s32", "T,T,T"},
            {"{mad.lo,mad.hi,sad}.{s,u}{16,32,64}", "T,T,T,T"}, {"mad.hi.sat.s32", "T,T,T,T"},
            {"mul.wide.{s,u}16", "b32,T,T"}, {"mul.wide.{s,u}32", "b64,T,T"}, {"mad.wide.{s,u}32", "b64,T,T,b64"},
            {"mul24.{lo,hi}.{s,u}32", "T,T,T"}, {"mad24.{lo,hi}.{s,u}32", "T,T,T,T"}, {"{abs,neg}.s{16,32,64}", "T,T"},
            {"{and,or,xor}.{pred,b16,b32,b64}", "T,T,T"}, {"not.pred", "T,T"}, {"{not,cnot}.b{16,32,64}", "T,T"},
            {"{shl.b,shr.s,shr.u}{16,32,64}", "T,T,u32"}, {"shf.{l,r}.{wrap,clamp}.b32", "T,T,T,T"}, {"prmt.b32", "T,T,T,T"},
            {"{popc,clz}.b{32,64}", "u32,T"}, {"brev.b{32,64}", "T,T"}, {"bfind{,.shiftamt}.{s,u}{32,64}", "u32,T"},
            {"bfe.{s,u}{32,64}", "T,T,u32,u32"}, {"bfi.b{32,64}", "T,T,T,u32,u32"}, {"dp{4a,2a.lo,2a.hi}.{s,u}32.{s,u}32", "b32,b32,b32,b32"},
            {"bmsk.{wrap,clamp}.b32", "T,T,T"}, {"szext.{wrap,clamp}.{s,u}32", "T,T,T"},
            {"selp.b{16,32,64}", "T,T,T,pred"}, {"slct.b32.{s32,f32}", "D,D,D,T"},
            {"setp.{eq,ne,lt,le,gt,ge}.{s16,u16,s32,u32,s64,u64}", "pred,T,T"}, {"setp.lt.{and,or,xor}.s32", "pred,T,T,pred"},
            {"setp.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}.{f16,bf16,f32,ftz.f32,f64}", "pred,T,T"},
            {"set.{lt,ge}.{u32,f32}.{s32,f32,f64}", "D,T,T"}, {"set.{lt,neu}.{f16x2.f16x2,u32.f16x2}", "D,T,T"},
            {"testp.{finite,infinite,number,notanumber,normal,subnormal}.{f32,f64}", "pred,T"},
            {"{add,sub,mul}{.rn,.rz,.rm,.rp}{.f32,.ftz.f32,.sat.f32,.f64}", "T,T,T"},
            {"fma{.rn,.rz,.rm,.rp}{.f32,.ftz.f32,.sat.f32,.f64}", "T,T,T,T"},
            {"div{.rn,.rz,.rm,.rp}{.f32,.ftz.f32,.f64}", "T,T,T"}, {"{rcp,sqrt}{.rn,.rz,.rm,.rp}{.f32,.ftz.f32,.f64}", "T,T"},
            {"{add,sub,mul}.rn{.f16,.ftz.f16,.sat.f16,.f16x2,.bf16,.bf16x2}", "T,T,T"},
            {"fma.rn{.f16,.ftz.f16,.sat.f16,.relu.f16,.f16x2,.bf16,.relu.bf16,.bf16x2}", "T,T,T,T"},
            {"{min,max}{.f32,.ftz.f32,.NaN.f32,.f64,.f16,.NaN.f16,.f16x2,.bf16}", "T,T,T"}, {"copysign.{f32,f64}", "T,T,T"},
            {"{abs,neg}{.f32,.ftz.f32,.f64,.f16,.f16x2,.bf16}", "T,T"},
            {"{rcp,sqrt,rsqrt,lg2,ex2}.approx{,.ftz}.f32", "T,T"}, {"{tanh.approx.f32,rsqrt.approx.f64}", "T,T"},
            {"div.{full,approx}{,.ftz}.f32", "T,T,T"}, {"{min,max}{,.NaN}.xorsign.abs.{f32,f16,f16x2,bf16}", "T,T,T"},
            {"set.lt.f16.s32", "D,T,T"}, {"set.{lt,neu}.{f16.f32,u16.f16,s32.f16,bf16.f32,bf16x2.bf16x2}", "D,T,T"},
            {"cvt.{s,u}{8,16,32,64}.{s,u}{8,16,32,64}", "D,T"}, {"cvt.sat.{s8,u8,s16,u16}.{s,u}{32,64}", "D,T"},
            {"cvt.sat.{s32.u32,u32.s32,s32.s64,u64.s64}", "D,T"},
            {"cvt{.rni,.rzi,.rmi,.rpi}.{s,u}{8,16,32,64}.{f16,f32,f64}", "D,T"}, {"cvt{.rmi,.rpi}.ftz.s32.f32", "D,T"},
            {"cvt{.rn,.rz,.rm,.rp}.{f16,f32,f64}.{s,u}{16,32,64}", "D,T"},
            {"cvt{.rn,.rz,.rm,.rp}.{f32.f64,f16.f32,f16.f64,bf16.f32}", "D,T"},
            {"cvt.{f64.f32,ftz.f64.f32,f32.f16,f64.f16,f32.bf16,sat.f32.f32,ftz.f32.f32,rn.relu.f16.f32}", "D,T"},
            {"cvt{.rni,.rzi,.rmi,.rpi}.{f16.f16,f32.f32,f64.f64}", "D,T"}, {"cvt.{rn,rz}.{f16x2,bf16x2}.f32", "D,T,T"}};
        // clang-format on
        std::vector<OpcodeForm> all;
        for (const auto& [pattern, types] : patterns) expand(all, pattern, types);
        return all;
    }();
    return forms;
}

std::uint64_t edgeOperand(const std::string& type, int testCase, std::size_t source) {
    const auto [b, a] = std::div(testCase, edgeValues);
    return edgeValue(type, std::array{a, b, 3 * a + 7 * b, 11 * a + b + 3}[source] % edgeValues);
}

OpcodeAnswers runOpcodeForms(Runner& runner, const std::string& device) {
    std::string ptx =
        ".version 8.0\n.target sm_90\n.address_size 64\n.entry forms(.param .u64 in, .param .u64 out) {\n"
        ".reg .b64 from, to, step, wide; .reg .b32 index; ld.param.u64 from, [in]; ld.param.u64 to, [out];\n"
        "mov.u32 index, %ctaid.x; mov.b64 step, 0; mad.wide.u32 step, index, 640, step; mov.u32 index, %tid.x;\n"
        "mad.wide.u32 step, index, 8, step; add.u64 from, from, step; add.u64 to, to, step;\n";
    std::vector<std::uint64_t> inputs;
    std::map<std::pair<std::string, std::size_t>, std::size_t> columns;
    for (std::size_t number = 0; const auto& [instruction, types] : opcodeForms()) {
        std::vector<std::string> names;
        ptx += "{ ";
        for (std::size_t k = 0; k < types.size(); ++k) {
            const int width = widthOf(types[k]);
            ptx += fmt::format(".reg .{} {}; ", width == 1 ? "pred" : fmt::format("b{}", width),
                               names.emplace_back(fmt::format("x{}", k)));
            if (k == 0) continue;
            const auto [column, isNew] = columns.try_emplace({types[k], k}, 8 * inputs.size());
            for (int testCase = 0; isNew && testCase < casesPerForm; ++testCase)
                inputs.push_back(edgeOperand(types[k], testCase, k - 1));
            if (width == 1)
                ptx += fmt::format("ld.global.b64 wide, [from+{}]; setp.ne.b64 x{}, wide, 0; ", column->second, k);
            else
                ptx += fmt::format("ld.global.b{} x{}, [from+{}]; ", width, k, column->second);
        }
        ptx += fmt::format("{} {}; ", instruction, join(names));
        const auto offset = 8 * number++ * casesPerForm;
        if (types[0] == "pred")
            ptx += fmt::format("selp.b64 wide, 1, 0, x0; st.global.b64 [to+{}], wide; }}\n", offset);
        else
            ptx += fmt::format("st.global.b{} [to+{}], x0; }}\n", widthOf(types[0]), offset);
    }
    const TempFolder folder;
    writeFile(folder / "in.npy",
              npyBytes(Element::U64, {reinterpret_cast<const char*>(inputs.data()), 8 * inputs.size()}));
    const LaunchSpec spec{.source = {"forms.ptx", ptx + "}\n"},
                          .grid = {std::to_string(casesPerForm / 80), "1", "1"},
                          .block = {"80", "1", "1"},
                          .arguments = {{"", "@" + (folder / "in.npy").string()},
                                        {"", fmt::format("u64[{}]:0", opcodeForms().size() * casesPerForm)}}};
    std::vector<std::string> names;
    for (const auto& form : opcodeForms()) names.push_back(form.instruction);
    return answersIn(names, runner.run(spec, {device, {}, {"1"}}).dumps.at(0).bytes);
}

OpcodeAnswers recordedAnswers() {
    const auto sections = unpackSections(readFile(fixture("reference/opcode-answers.bin")));
    return answersIn(splitList(sections.at(1).bytes), sections.at(2).bytes);
}

void recordAnswers(const std::string& card, const OpcodeAnswers& answers) {
    std::vector<std::string> names;
    std::string bits;
    for (const auto& [name, results] : answers) {
        names.push_back(name);
        bits.append(reinterpret_cast<const char*>(results.data()), sizeof results);
    }
    writeFile(fixture("reference/opcode-answers.bin"),
              packSections({{"CARD", card}, {"NAME", join(names)}, {"BITS", bits}}));
}

} // namespace gg::test
