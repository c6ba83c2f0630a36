// Other people's GPUs and drivers, played by support/stand_in_driver.cpp.
#include "core/trace/trace_file.h"
#include "tests/support/command.h"
#include "tests/support/fixtures.h"

#include <cuda.h>

namespace gg::test {
namespace {

/// A computer, given by the stand-in driver's variables.
struct Computer {
    std::vector<std::string> variables;

    CommandResult gridglass(const std::vector<std::string>& words) const {
        std::vector<std::string> command{"env", "LD_LIBRARY_PATH=" + (programFolder() / "stand-in-driver").string()};
        command.insert(command.end(), variables.begin(), variables.end());
        command.push_back(programFolder() / "gridglass");
        command.insert(command.end(), words.begin(), words.end());
        return runCommand(command);
    }

    /// This subcommand chooses a device as the others do, and compiles nothing.
    CommandResult choose(const std::string& device) const {
        return gridglass({"occupancy", "--block", "64", "--registers", "32", "--device", device});
    }
};

std::string withAttributes(const std::map<CUdevice_attribute, int>& values) {
    std::string variable = "STAND_IN_ATTRIBUTES=";
    for (const auto& [attribute, value] : values) variable += fmt::format("{} {} ", static_cast<int>(attribute), value);
    return variable;
}

TEST_CASE("A driver or a GPU that cannot be used is named, and the simulator takes its place", "[stand-in]") {
    const auto [variable, reason] = GENERATE(table<std::string, std::string>({
        {"STAND_IN_INIT=34", "the toolkit's stub"},
        {"STAND_IN_INIT=803", "does not start: the stand-in's error (CUDA error 803)"},
        {"STAND_IN_VERSION=12040", "supports CUDA 12.4"},
        {"STAND_IN_INCOMPLETE=1", "lacks the function cuArrayDestroy"},
        {"STAND_IN_GPUS=61", "compute capability 6.1, and CUDA 13 compiles only for 7.5 and newer"},
        {"STAND_IN_GPUS=70", "compute capability 7.0, and CUDA 13 compiles only for 7.5 and newer"},
        {"STAND_IN_GPUS=250", "compute capability 25.0, which CUDA 13"},
        {"STAND_IN_GPUS=0", "cuDeviceGet failed"},
        {withAttributes({{CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, CU_COMPUTEMODE_PROHIBITED}}), "prohibits running kernels"},
    }));
    const Computer computer{{variable}};
    const CommandResult named = computer.choose("gpu");
    CHECK(named.exitCode == 2);
    CHECK_THAT(named.output, has(reason));
    CHECK_THAT(computer.gridglass({"devices"}).output, has("No GPU: ") && has(reason) && !has("gpu:0"));
    CHECK_THAT(computer.gridglass({"run", "lesson:vector-add", "--set", "N=9"}).output,
               has("the simulator is used, because") && has(reason) && has("Simulated on") && has("c is right"));
}

TEST_CASE("With no driver or no GPU, the simulator is used without a warning", "[stand-in]") {
    const TempFolder folder;
    writeFile(folder / "libcuda.so.1", ""); // It hides this computer's own driver.
    for (const auto& [variable, reason] :
         std::map<std::string, std::string>{{"LD_LIBRARY_PATH=" + (folder / "").string(), "no NVIDIA driver"},
                                            {"STAND_IN_INIT=100", "finds no GPU"},
                                            {"STAND_IN_GPUS=", "finds no GPU"}}) {
        const Computer computer{{variable}};
        CHECK_THAT(computer.choose("gpu").output, has(reason));
        CHECK_THAT(computer.choose("").output, has("H100") && !has(reason));
    }
}

TEST_CASE("Of several GPUs, the first that can be used is the default, and the others keep their numbers",
          "[stand-in]") {
    const Computer computer{{"STAND_IN_GPUS=61 0 86 250 75"}};
    CHECK_THAT(computer.choose("").output, has("Stand-in 86") && !has("simulator"));
    CHECK_THAT(computer.choose("gpu:4").output, has("Stand-in 75"));
    CHECK_THAT(computer.choose("gpu:0").output, has("gpu:0 cannot be used") && has("6.1"));
    CHECK_THAT(computer.choose("gpu:5").output, has("this computer has 5 devices"));
    CHECK_THAT(computer.gridglass({"devices"}).output, has("gpu:1 cannot be used") && has("gpu:3 cannot be used") &&
                                                           !has("gpu:2 cannot") && has("Stand-in 86"));
}

TEST_CASE("A kernel meets a GPU's limits: its memory, its watchdog, and no cooperative launches", "[stand-in]") {
    const Computer laptop{
        {"STAND_IN_MEMORY=8", "STAND_IN_FAULT=702",
         withAttributes({{CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 1}, {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 0}})}};
    CHECK_THAT(laptop.gridglass({"run", "lesson:vector-add", "--set", "N=1048576"}).output,
               has("the Stand-in 86 has 8 MiB"));
    const CommandResult stopped = laptop.gridglass({"run", "lesson:vector-add", "--set", "N=9"});
    CHECK(stopped.exitCode == 3);
    CHECK_THAT(stopped.output, has("The display's watchdog stopped the kernel"));
    CHECK_THAT(
        laptop.gridglass({"run", fixture("kernels/grid_sync.cu"), "--arg", "i32[1]:0", "--arg", "i32[1]:0"}).output,
        has("has no cooperative launches"));
}

TEST_CASE("A program gets CUDA's errors for what a GPU lacks, and nearly all of a small GPU's memory", "[stand-in]") {
    const TempFolder folder;
    writeFile(folder / "laptop.cu", R"(
        #include "check.h"
        #include <signal.h>
        #include <unistd.h>
        __global__ void touch(char* data) { *data = 1; }
        int main() {
            char *small = onDevice<char>(1 << 20), *large, page[4096];
            size_t free, total;
            OK(cudaMemGetInfo(&free, &total));
            EXPECT(total - free < 8 << 20);
            touch<<<1, 1>>>(small);
            touch<<<60000, 256>>>(small);        // Its probes need more room than there is at first.
            OK(cudaMalloc(&large, 220 << 20));   // The memory that was kept for these two must make way.
            touch<<<2, 1>>>(large);              // There is no room to keep this one's.
            OK(cudaGetLastError());

            void* arguments[] = {&small};
            FAILS_WITH(cudaLaunchCooperativeKernel((void*)touch, 1, 1, arguments), cudaErrorNotSupported);
            FAILS_WITH(cudaHostRegister(page, sizeof page, 0), cudaErrorNotSupported);
            FAILS_WITH(cudaMallocManaged(&small, 4), cudaErrorNotSupported);
            verdict();
            kill(getppid(), SIGINT);             // The last launch's times are still on the GPU.
            pause();
        })");
    const Computer laptop{{"STAND_IN_MEMORY=256", withAttributes({{CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 0},
                                                                  {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 0},
                                                                  {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 0}})}};
    CHECK_THAT(
        laptop.gridglass({"capture", folder / "laptop.cu", "-I", fixture("programs"), "-o", folder / "t.ggtrace"})
            .output,
        has("PASSED"));
    const Trace trace = openTrace(folder / "t.ggtrace");
    REQUIRE(trace.all<Launch>().size() == 3);
    CHECK(std::ranges::all_of(trace.operations, &Operation::isTimed));
    CHECK(trace.launch(1).blocks.size() == 60000);
    CHECK(trace.launch(1).snapshot != nullptr);
    CHECK(trace.launch(2).snapshot == nullptr);
}

TEST_CASE("Without concurrent managed access, the lesson's prefetch fails as in CUDA, and says why", "[stand-in]") {
    const TempFolder folder;
    std::string source = readFile(dataPath("resources/lessons/unified.cu"));
    const std::string setting = "prefetches = false";
    writeFile(folder / "unified.cu", source.replace(source.find(setting), setting.size(), "prefetches = true"));
    const Computer wsl{{withAttributes({{CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 0}})}};
    CHECK_THAT(wsl.gridglass({"capture", folder / "unified.cu", "--detail", "blocks"}).output,
               has("cudaMemPrefetchAsync failed with cudaErrorInvalidDevice") && has("WSL2") && has("addUp"));
}

} // namespace
} // namespace gg::test
