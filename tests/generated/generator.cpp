#include "tests/generated/generator.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <map>
#include <random>

namespace gg::test::generated {
namespace {

using Texts = std::vector<std::string>;

const Texts wholeTypes{"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i128", "u128"};
const Texts realTypes{"f32", "f64"};

// In these patterns $u32 stands for an expression of that type, $T for one of the result's type, $W for one of any
// whole type, $R of any real type, and $C for a condition. @ stands for the result's type, and # for a mode of
// rounding.
// clang-format off
const Texts forAnyType{
    "$C ? $T : $T", "$W", "$C", "swapped($W, $T).first", "swapped($T, $R).second", "smaller($T, $T)", "larger($T, $T)"};
const Texts forWholeTypes{
    "plus($T, $T)", "minus($T, $T)", "times($T, $T)", "plus(times($T, $T), $T)", "quotient($T, $T)", "rest($T, $T)",
    "times(@($i32), @($i32))", "times(@($u64), @($u64))", "rest(times($T, $T), @($u32))", "plus(times(@($i8), @(100)), times(@($u8), @(1000)))", "$T & $T", "$T | $T", "$T ^ $T", "~$T",
    "shiftedLeft($T, $u32)", "shiftedRight($T, $u32)", "rotated($T, $u32)", "field($T, $u32, $u32)", "magnitude($T)",
    "whole<@>($R)", "recurse($T, $u32 % 5)"};
const Texts forRealTypes{
    "$T + $T", "$T - $T", "product($T, $T)", "$T / $T", "-$T", "fma($T, $T, $T)", "sqrt(fabs($T))", "fabs($T)", "$R",
    "fmin($T, $T)", "fmax($T, $T)", "copysign($T, number($T))", "floor($T)", "ceil($T)", "trunc($T)", "rint($T)", "round($T)",
    "fmod($T, $T)", "remainder($T, $T)", "ldexp($T, $i8)", "nextafter($T, $T)", "logb($T)"};
const std::map<std::string, Texts> forOneType{
    {"i8", {"bytes[$u32 % 8]"}},
    {"u16", {"halves[$u32 % 8]"}},
    {"i32", {"__popc($u32)", "__popcll($u64)", "__clz($T)", "__clzll($i64)", "__ffs($T)", "__ffsll($i64)", "__mulhi($T, $T)",
             "__mul24($T, opaque($T))", "__rhadd($T, $T)", "__dp4a($T, $T, $T)", "__float2int_#(number($f32))",
             "__double2int_#(number($f64))", "__double2hiint(number($f64))"}},
    {"u32", {"__brev($T)", "__byte_perm($T, $T, $T & 0x7777)", "__funnelshift_l($T, $T, $T)", "__funnelshift_r($T, $T, $T)",
             "__funnelshift_lc($T, $T, $T)", "__funnelshift_rc($T, $T, $T)", "__umulhi($T, $T)", "__umul24($T, $T)",
             "__sad($i32, $i32, $T)", "__usad($T, $T, $T)", "__uhadd($T, $T)", "__urhadd($T, $T)", "__dp4a($T, $T, $T)",
             "__float2uint_#(number($f32))", "__double2uint_#(number($f64))", "digest($f32)"}},
    {"i64", {"__mul64hi($T, $T)", "__float2ll_#(number($f32))", "__double2ll_#(number($f64))"}},
    {"u64", {"__brevll($T)", "__umul64hi($T, $T)", "__float2ull_#(number($f32))", "__double2ull_#(number($f64))",
             "digest($f64)", "words[$u32 % 8]", "$u128 >> 64"}},
    {"u128", {"joined($u64, $u64)"}},
    {"f32", {"__fadd_#($T, $T)", "__fmul_#($T, $T)", "__fdiv_#($T, $T)", "__fmaf_#($T, $T, $T)", "__frcp_#($T)", "__fsqrt_#($T)",
             "__saturatef($T)", "__int2float_#($i32)", "__uint2float_#($u32)", "__ll2float_#($i64)", "__ull2float_#($u64)",
             "__double2float_#($f64)", "number(__uint_as_float($u32))", "__bfloat162float(__float2bfloat16($T))",
             "__half2float(__hadd_rn(__float2half($T), __float2half($T)))",
             "__half2float(__hmul_rn(__float2half($T), __float2half($T)))",
             "__half2float(__hfma(__float2half($T), __float2half($T), __float2half($T)))"}},
    {"f64", {"__dadd_#($T, $T)", "__dmul_#($T, $T)", "__ddiv_#($T, $T)", "__fma_#($T, $T, $T)", "__drcp_#($T)", "__dsqrt_#($T)",
             "__ll2double_#($i64)", "__ull2double_#($u64)", "number(__hiloint2double($i32, $i32))"}}};
const Texts approximations{
    "sin($T)", "cos($T)", "tan($T)", "exp($T)", "exp2($T)", "log(fabs($T))", "log2(fabs($T))", "tanh($T)", "atan($T)",
    "cbrt($T)", "erf($T)", "hypot($T, $T)", "pow(fabs($T), $T)"};
const Texts comparisons{
    "$T < $T", "$T <= $T", "$T > $T", "!($T >= $T)", "$T == $T", "$T != $T", "$C && $C", "$C || $C", "$C != $C", "$u32 & 1"};
// clang-format on

constexpr std::string_view ending = R"(
__device__ void run(int function, int thread, const u64* in, u64* out) {{
    in += thread * {inputs};
    out += thread * {results};
    switch (function) {{
{cases}    }}
}}
#ifdef __CUDACC__
extern "C" __global__ void generated(const u64* in, u64* out) {{ run(blockIdx.x, threadIdx.x, in, out); }}
#else
extern "C" void runOnHost(const u64* in, u64* out) {{
    for (int k = 0; k < {functions} * {threads}; ++k) run(k / {threads}, k % {threads}, in, out);
}}
#endif
)";

/// C++ leaves the order of a call's arguments open, so no statement here draws two random numbers.
class Generator {
public:
    explicit Generator(std::uint64_t seed) : random_(seed) {}

    Batch batch() {
        batch_.source = "#include \"prelude.h\"\n";
        std::string cases;
        for (int number = 0; number < functionCount; ++number) {
            writeFunction(number);
            cases += fmt::format("    case {0}: return function{0}(in, out);\n", number);
        }
        batch_.source += fmt::format(ending, fmt::arg("inputs", inputsPerThread),
                                     fmt::arg("results", batch_.observations.size()), fmt::arg("cases", cases),
                                     fmt::arg("functions", functionCount), fmt::arg("threads", threadCount));
        for (int thread = 0; thread < threadCount; ++thread) {
            for (int k = 0; k < inputsOfEachKind; ++k) batch_.inputs.push_back(wholeValue());
            for (int k = 0; k < inputsOfEachKind; ++k)
                batch_.inputs.push_back(std::bit_cast<std::uint32_t>(realValue<float>()));
            for (int k = 0; k < inputsOfEachKind; ++k)
                batch_.inputs.push_back(std::bit_cast<std::uint64_t>(realValue<double>()));
        }
        return batch_;
    }

private:
    int below(std::size_t count) { return static_cast<int>(random_() % count); }
    template <class List> auto oneOf(const List& choices) { return choices[below(choices.size())]; }
    std::string anyType() { return oneOf(below(3) == 0 ? realTypes : wholeTypes); }

    /// Of any length, and often next to a power of two, where carries and limits lie.
    std::uint64_t wholeValue() {
        const int shift = below(64);
        std::uint64_t value = random_();
        if (below(2) == 0) value >>= shift;
        if (below(4) == 0) value = (std::uint64_t{1} << oneOf(std::array{0, 7, 8, 15, 16, 31, 32, 63, shift})) - 1;
        if (below(8) == 0) value += 1;
        return below(4) == 0 ? -value : value;
    }

    template <class Real> Real realValue() {
        using Limits = std::numeric_limits<Real>;
        const Real sign = below(3) == 0 ? -1 : 1;
        if (below(8) == 0)
            return sign * oneOf(std::array<Real, 9>{0, 1, 0.5, 2.5, Limits::min(), Limits::denorm_min(), Limits::max(),
                                                    Limits::infinity(), Limits::quiet_NaN()});
        const int range = oneOf(std::array{3, 3, 12, 40, Limits::max_exponent});
        const int exponent = below(2 * range) - range;
        return sign * std::ldexp(static_cast<Real>(random_() >> 11), exponent - 53);
    }

    std::string input(const std::string& type) {
        const int k = below(inputsOfEachKind);
        if (type == "f32") return fmt::format("__uint_as_float(in[{}])", inputsOfEachKind + k);
        if (type == "f64") return fmt::format("__longlong_as_double(in[{}])", 2 * inputsOfEachKind + k);
        if (type.ends_with("128") && below(3) > 0)
            return fmt::format("joined(in[{}], in[{}])", k, below(inputsOfEachKind));
        return fmt::format("i64(in[{}])", k);
    }

    std::string leaf(const std::string& type) {
        const int choice = below(8);
        if (choice < 3) return type + "Value";
        if (choice < 7) return input(type);
        if (!type.starts_with('f')) return fmt::format("{:#x}ULL", wholeValue());
        return fmt::format("{} / 8.0", below(2000) - 1000);
    }

    std::string expression(const std::string& type, int depth) {
        if (depth <= 0) return fmt::format("{}({})", type, leaf(type));
        const Texts* patterns = type.starts_with('f') ? &forRealTypes : &forWholeTypes;
        if (const auto own = forOneType.find(type); own != forOneType.end() && below(20 + own->second.size()) >= 20)
            patterns = &own->second;
        if (below(5) == 0) patterns = &forAnyType;
        return fmt::format("{}({})", type, fill(oneOf(*patterns), type, depth - 1));
    }

    std::string condition(int depth) {
        const std::string type = anyType();
        return fmt::format("!!({})", fill(depth < 0 ? "$T < $T" : oneOf(comparisons), type, depth - 1));
    }

    std::string fill(const std::string& pattern, const std::string& type, int depth) {
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] == '@') {
                text += type;
            } else if (pattern[at] == '#') {
                text += oneOf(Texts{"rn", "rz", "ru", "rd"});
            } else if (pattern[at] == '$') {
                std::string name;
                while (isNameCharacter(pattern[at + 1])) name += pattern[++at];
                const int ownDepth = depth - below(2);
                text += operand(name, type, ownDepth);
            } else {
                text += pattern[at];
            }
        }
        return text;
    }

    std::string operand(const std::string& name, const std::string& resultType, int depth) {
        if (name == "C") return condition(depth);
        if (name == "W") return expression(oneOf(wholeTypes), depth);
        if (name == "R") return expression(oneOf(realTypes), depth);
        return expression(name == "T" ? resultType : name, depth);
    }

    void write(const std::string& line) { batch_.source += std::string(4 * nesting_, ' ') + line + '\n'; }
    void writePattern(const std::string& pattern) { write(fill(pattern, "", 1)); }

    void writeAssignment() {
        const std::string type = anyType();
        const std::size_t result = batch_.observations.size();
        if (type.starts_with('f') && below(6) == 0)
            batch_.observations.push_back(
                {fmt::format("out[{}] = digest({});", result, fill(oneOf(approximations), type, 0)), true});
        else
            batch_.observations.push_back(
                {fmt::format("note(out[{}], {}Value = {});", result, type, expression(type, 1 + below(3)))});
        write(batch_.observations.back().line);
    }

    void writeBlock(int statements, bool isInLoop) {
        ++nesting_;
        for (int k = 0; k < statements; ++k) writeStatement(isInLoop);
        --nesting_;
    }

    void writeStatement(bool isInLoop) {
        enum Choice { If, IfElse, For, DoWhile, Switch, Store, Leave, Count };
        const int choice = below(Count + 12 * nesting_);
        if (choice >= Count || nesting_ > 3) return writeAssignment();
        if (choice == Store)
            return writePattern(
                oneOf(Texts{"bytes[$u32 % 8] = $i8;", "halves[$u32 % 8] = $u16;", "words[$u32 % 8] = $u64;"}));
        if (choice == Leave)
            return writePattern(isInLoop ? oneOf(Texts{"if ($C) break;", "if ($C) continue;"})
                                         : "if (7 == $u32 % 16) return;");
        if (choice == Switch) return writeSwitch(isInLoop);
        if (choice == For) writePattern(fmt::format("for (u32 k{0} = $u32 % 6; k{0} > 0; --k{0}) {{", nesting_));
        if (choice == DoWhile) write(fmt::format("{{ int k{} = 0; do {{", nesting_));
        if (choice == If || choice == IfElse) writePattern("if ($C) {");
        writeBlock(1 + below(3), isInLoop || choice == For || choice == DoWhile);
        if (choice == IfElse) {
            write("} else {");
            writeBlock(1 + below(2), isInLoop);
        }
        writePattern(choice == DoWhile ? fmt::format("}} while (++k{} < 4 && $C); }}", nesting_) : "}");
    }

    void writeSwitch(bool isInLoop) {
        const int cases = 2 + below(7);
        writePattern(fmt::format("switch (+$u32 % {}) {{", cases + 1));
        for (int k = 0; k < cases; ++k) {
            write(fmt::format("case {}:", k));
            writeBlock(1, isInLoop);
            if (below(4) > 0) write("    break;");
        }
        write("}");
    }

    void writeFunction(int number) {
        write(fmt::format(
            "\n__device__ __noinline__ void function{}(const u64* __restrict__ in, u64* __restrict__ out) {{", number));
        write("    i8 bytes[8] = {-1, 2, -3}; u16 halves[8] = {65535, 1}; u64 words[8] = {in[0], in[1], in[2]};");
        for (const Texts& types : {wholeTypes, realTypes})
            for (const auto& type : types) write(fmt::format("    {0} {0}Value = {1};", type, input(type)));
        writeBlock(14, false);
        write("}");
    }

    std::mt19937_64 random_;
    Batch batch_;
    int nesting_ = 0;
};

} // namespace

Batch generate(std::uint64_t seed) { return Generator(seed).batch(); }

} // namespace gg::test::generated
