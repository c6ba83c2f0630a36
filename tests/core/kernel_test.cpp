#include "core/compile/compiler.h"
#include "core/device/occupancy.h"
#include "core/device/presets.h"
#include "core/lesson/course.h"
#include "core/probes/block_probes.h"
#include "core/ptx/parser.h"
#include "core/ptx/printer.h"
#include "core/run/kernel.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace gg::test {
namespace {

std::shared_ptr<Kernel> kernelOf(const std::string& cuda, const std::string& name = "",
                                 const std::vector<std::string>& defines = {}) {
    const LaunchSpec spec{.source = {"my kernel.cu", cuda}, .kernel = name};
    return std::make_shared<Kernel>(spec, compileToPtx(spec.source, {90, {}, defines, name.ends_with('>') ? name : ""}),
                                    preset("sim:h100"));
}

std::string namesOf(const Kernel& kernel) {
    std::vector<std::string> names;
    for (const auto& parameter : kernel.parameters()) names.push_back(parameter.name);
    return join(names, " ");
}

TEST_CASE("Every kernel's probed PTX assembles, with the same room on an SM") {
    for (const char* file :
         {"reference/kernels.cu", "kernels/awkward.cu", "kernels/grid_sync.cu", "kernels/handwritten.ptx"}) {
        for (const char* id : {"sim:t4", "sim:h100", "sim:rtx5090"}) {
            const DeviceInfo& device = preset(id);
            const Source compiled{"compiled.ptx",
                                  compileToPtx(Source::read(fixture(file)), {device.architecture()}).ptx};
            const auto module = ptx::parse(compiled.text);
            for (const auto* entry : module.entries()) {
                const Kernel kernel({.source = compiled, .kernel = entry->name}, {compiled.text}, device);
                const auto [least, most] = equivalentRegisters(device, kernel.resources().registers);
                for (const auto& [dimensions, cycles] : {std::pair{1, false}, {2, false}, {3, true}}) {
                    CAPTURE(id, entry->name, dimensions);
                    const KernelResources probed = kernel.probed(dimensions, cycles).resources;
                    CHECK(probed.registers >= least);
                    CHECK(probed.registers <= most);
                    CHECK(probed.sharedBytes == kernel.resources().sharedBytes);
                    CHECK(probed.barriers == kernel.resources().barriers);
                }
            }
        }
    }
}

TEST_CASE("Probes can hold a kernel to any register count") {
    const auto module = ptx::parse(readFile(fixture("kernels/handwritten.ptx")));
    for (const int most : {40, 64, 128}) {
        const auto probed = withProbes(module, {{"handwritten", {.maxRegisters = most, .fillsRegisters = true}}});
        const int registers = assemble(ptx::print(probed), "handwritten", 90).resources.at("handwritten").registers;
        CHECK(registers <= most);
        CHECK(registers > most - 8);
    }
}

TEST_CASE("PTX of a newer version is refused only for what it uses") {
    const auto newer = [](const std::string& body) {
        return assemble(".version 19.4\n.target sm_90a\n.address_size 64\n.entry k() {\n" + body + "}", "k", 90);
    };
    CHECK(newer("ret;").resources.contains("k"));
    CHECK_THROWS_WITH(newer("teleport;"), has("line 5") && has("teleport"));
}

TEST_CASE("Resources are the assembler's, for the kernel without probes") {
    const auto spec = openSource("lesson:matrix-multiply");
    const Kernel kernel(spec, compileToPtx(spec.source, {90, {}, {"TILE=32"}}), preset("sim:h100"));
    CHECK(kernel.resources().sharedBytes == 8192);
    CHECK(kernel.resources().barriers == 1);
    CHECK(kernelOf("__constant__ float w[8], unused[99]; __global__ void k(float* o) { *o = w[threadIdx.x]; }")
              ->resources()
              .constantBytes == 32);
}

TEST_CASE("A kernel is found by the name in its source") {
    const std::string source = "namespace ns { __global__ void inner(int) {} }\n"
                               "template <class T, int N> __global__ void reduce(T* data, T start) {}\n"
                               "__global__ void twice(int) {} __global__ void twice(float) {}";
    CHECK(kernelOf(source, "inner")->name() == "ns::inner");
    CHECK(kernelOf(source, "reduce<double,2*2>")->name() == "reduce<double, 4>");
    CHECK(kernelOf(source, "reduce<double,4>")->parameters().at(1).element == Element::F64);
    CHECK(kernelOf(source, "twice(float)")->parameters().at(0).element == Element::F32);
    CHECK_THROWS_WITH(kernelOf(source, "twice"), has("twice(int), twice(float)"));
    CHECK_THROWS_WITH(kernelOf(source, "outer"), has("has no kernel outer; it has"));
    CHECK_THROWS_WITH(kernelOf("template <int N> __global__ void k() {}"), has("name its arguments"));
}

TEST_CASE("Parameters get their names from the source") {
    const auto kernel =
        kernelOf("// k(int wrong) {\n__global__ void k(const float* __restrict__, int, long, bool);\n"
                 "__global__ void k(const float* __restrict__ in /* a, b */, int, long n,\n bool flag = true) {}");
    CHECK(namesOf(*kernel) == "in arg1 n flag");
    CHECK(kernel->parameters()[0].kind == Parameter::Kind::Pointer);
    CHECK(kernel->parameters()[2].kind == Parameter::Kind::Scalar);
    CHECK(kernel->parameters()[3].isBool);
}

TEST_CASE("A file with host code compiles too, and its macros reach no shell") {
    const std::string source =
        "#include <stdio.h>\ntemplate <int N> __global__ void k(int* out) { printf(TEXT); }\nint main() {}";
    CHECK(namesOf(*kernelOf(source, "k<3>", {"TEXT=\"$(false), `a` 'b'\""})) == "out");
}

TEST_CASE("A compile error names the user's file and line") {
    CHECK_THROWS_WITH(kernelOf("\n__global__ void k() { oops; }"), has("my kernel.cu(2)"));
    CHECK_THROWS_WITH(kernelOf("#include <vector>\n__global__ void k() { oops; }"), has("my kernel.cu(2)"));
}

TEST_CASE("A block beyond the kernel's launch bounds is explained") {
    const auto kernel = kernelOf("__global__ void __launch_bounds__(128) k() {}");
    CHECK_NOTHROW(kernel->checkBounds({16, 8}));
    CHECK_THROWS_WITH(kernel->checkBounds({129}), has("allow 128"));
}

} // namespace
} // namespace gg::test
