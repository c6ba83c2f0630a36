#include "tests/support/opcode_forms.h"

#include "core/base/text.h"
#include "core/binding/npy.h"
#include "core/trace/container.h"
#include "tests/support/fixtures.h"

#include <cfloat>
#include <cmath>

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
    if (type.starts_with('e')) return 16;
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

/// Some forms need more kinds of value than the edges: every fp8 number, floats on and between those, and words whose
/// bytes each are at an edge.
std::optional<std::uint64_t> denseValue(const std::string& type, int testCase, std::size_t source) {
    if (type.starts_with('e')) return testCase % 256 | (7 * testCase + 3) % 256 << 8;
    if (type == "dense32") {
        constexpr std::array exponents{-17, -16, -15, -10, -9, -7, -6, 0, 3, 7, 8, 15, 16};
        return std::bit_cast<std::uint32_t>(
            std::ldexp(static_cast<float>(32 + testCase % 32), exponents.at(testCase / 32) - 5));
    }
    if (!type.starts_with("v32")) return std::nullopt;
    constexpr std::array<std::uint64_t, 8> bytes{0, 0, 1, 0x35, 0x7f, 0x80, 0xc9, 0xff};
    const std::uint64_t choices = (source * casesPerForm + testCase) * 0x9e3779b97f4a7c15 >> 52;
    std::uint64_t word = 0;
    for (int k = 0; k < 4; ++k) word = word << 8 | bytes[choices >> 3 * k & 7];
    return word;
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
            {"cvt{.rni,.rzi,.rmi,.rpi}.{f16.f16,f32.f32,f64.f64}", "D,T"}, {"cvt.{rn,rz}.{f16x2,bf16x2}.f32", "D,T,T"},
            {"cvt.rn.satfinite{,.relu}.{e4m3x2,e5m2x2}.f32", "D,T,dense32"}, {"cvt.rn.satfinite{,.relu}.{e4m3x2,e5m2x2}.f16x2", "D,T"},
            {"cvt.rn{,.relu}.f16x2.{e4m3x2,e5m2x2}", "D,T"}, {"cvt.{rn,rz}.satfinite.{f16,bf16}.f32", "D,T"},
            {"cvt.rn{.relu,.satfinite}.{f16x2,bf16x2}.f32", "D,T,T"}, {"cvt.{rna,rna.satfinite,rn,rz,rn.relu}.tf32.f32", "f32,T"},
            {"cvt.{rn,rz}.{bf16.f64,bf16.s32,bf16.f16,f16.bf16}", "D,T"}, {"cvt.{f64,rzi.s32,rni.bf16}.bf16", "D,T"},
            {"cvt.pack.sat.{s,u}16.s32", "b32,T,T"}, {"cvt.pack.sat.{s,u}{2,4,8}.s32.b32", "T,D,D,T"},
            {"{add,min,max}.{s,u}16x2", "T,T,T"}, {"{min,max}.relu.{s32,s16x2}", "T,T,T"},
            {"prmt.b32.{f4e,b4e,rc8,ecl,ecr,rc16}", "b32,v32,v32,b32"}, {"{ex2.approx.f16,ex2.approx.ftz.bf16,tanh.approx.f16}", "T,T"},
            {"v{add,sub,absdiff,min,max,avrg}{2,4}.{s32.s32.s32,u32.u32.u32,u32.s32.u32}{,.sat,.add}", "b32,v32,v32,v32"},
            {"vset{2,4}.{s32.s32,u32.u32}.{eq,ne,lt,ge}{,.add}", "b32,v32,v32,v32"},
            {"v{add,absdiff}4.s32.u32.s32{.sat,.add}", "b32.b20,v32.b7035,v32.b1162,v32"},
            {"v{add,absdiff}2.s32.u32.s32{.sat,.add}", "b32.h1,v32.h03,v32.h21,v32"},
            {"v{add,sub,absdiff,min,max}.{s32.s32.s32,u32.u32.u32}", "b32,v32,v32"},
            {"v{add,sub,absdiff,min,max}.{s32.s32.s32,u32.u32.u32}.add", "b32,v32.h1,v32.b2,v32"},
            {"v{add,sub,absdiff,max}.{s32.u32.s32,u32.s32.u32}.add", "b32,v32,v32,v32"},
            {"vset.{s32.s32,u32.s32}.{eq,lt,ge}", "b32,v32,v32.h1"}, {"vset.u32.u32.gt.add", "b32,v32.b0,v32.b1,v32"},
            {"v{shl,shr}.{s32.s32,u32.u32}.u32.{wrap,clamp}", "b32,v32,u32"},
            {"vmad.{s32.s32.s32,u32.u32.u32}{,.po}", "b32,v32.h0,v32.h1,v32"}};
        // clang-format on
        std::vector<OpcodeForm> all;
        for (const auto& [pattern, types] : patterns) expand(all, pattern, types);
        return all;
    }();
    return forms;
}

std::string operandOf(const std::vector<std::string>& types, std::size_t position) {
    const std::string type = position < types.size() ? types[position] : "";
    return fmt::format("x{}{}", position, type.substr(std::min(type.find('.'), type.size())));
}

std::uint64_t edgeOperand(const std::string& type, int testCase, std::size_t source) {
    if (const auto dense = denseValue(type, testCase, source)) return *dense;
    const auto [b, a] = std::div(testCase, edgeValues);
    return edgeValue(type, std::array{a, b, 3 * a + 7 * b, 11 * a + b + 3}[source] % edgeValues);
}

OpcodeAnswers runOpcodeForms(Runner& runner, const std::string& device) {
    std::string ptx =
        ".version 8.4\n.target sm_90\n.address_size 64\n.entry forms(.param .u64 in, .param .u64 out) {\n"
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
            ptx += fmt::format(".reg .{} x{}; ", width == 1 ? "pred" : fmt::format("b{}", width), k);
            names.push_back(operandOf(types, k));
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
