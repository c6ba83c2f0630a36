// What happens at the limits, and on computers that lack something.
#include "core/base/regex.h"
#include "core/toolkit/toolkit.h"
#include "core/trace/container.h"
#include "core/trace/trace_file.h"
#include "tests/support/command.h"
#include "tests/support/fixtures.h"

#include <sstream>

namespace gg::test {
namespace {

TEST_CASE("A file past its limit is refused before it is read") {
    const TempFolder folder;
    const auto refusalFor = [&](const char* name, const char* command) {
        writeFile(folder / name, traceMagic);
        resize_file(folder / name, std::uintmax_t{1} << 40); // It takes no room, and could not be read into any memory.
        return refusalOf({command, folder / name});
    };
    CHECK_THAT(refusalFor("k.cu", "run"), has("larger than 64 MiB"));
    CHECK_THAT(refusalFor("k.toml", "run"), has("larger than 64 MiB"));
    CHECK_THAT(refusalFor("k.ggtrace", "report"), has("larger than 4 GiB"));
    create_symlink("/dev/zero", folder / "endless.cu");
    CHECK_THAT(refusalOf({"run", folder / "endless.cu"}), has("it is a device"));
}

TEST_CASE("A trace that is nested without end, or claims more blocks than it holds, is refused") {
    const auto sections = unpackSections(readFile(fixture("formats/version-1-detail.ggtrace")));
    const auto with = [&](const std::string& tag, const std::string& bytes) {
        auto changed = sections;
        std::ranges::find(changed, tag, &Section::tag)->bytes = bytes;
        return traceOf(changed);
    };
    CHECK_THROWS_WITH(with("DETL", std::string(1'000'000, '\x91')), has("nested more than 64 deep"));
    CHECK_THROWS_WITH(with("META", "{\"a\":" + std::string(1'000'000, '[')), has("nested more than 64 deep"));
    CHECK_THROWS_WITH(with("META", R"({"device": {"smCount": 1e300}})"), has("stands for a whole number"));
    CHECK_THROWS_WITH(with("META", R"({"operations": [{"copy": 0}]})"), has("stands for an object"));
    CHECK_THROWS_WITH(with("DETL", std::string("\xdd\0\x50\0\0", 5) + std::string(0x500000, '\x80')),
                      has("more than 4,194,304 objects"));
    Json filled = Json::parse(sections[0].bytes);
    filled["operations"][0]["copy"]["direction"] = "fill";
    CHECK_THROWS_WITH(with("META", filled.dump()), has("its copies do not fit"));
    CHECK_THROWS_WITH(with("BLKS", "1"), has("do not match its grid"));
}

TEST_CASE("Braces without end are refused") {
    const TempFolder folder;
    writeFile(folder / "k.cu", "struct Pair { int a, b; }; __global__ void k(Pair pair) {}");
    CHECK_THAT(refusalOf({"run", folder / "k.cu", "--arg", std::string(50'000, '{') + std::string(50'000, '}')}),
               has("more than 16 deep"));
}

TEST_CASE("A full disk, or a kill during a save, leaves the old trace whole") {
    const TempFolder folder;
    writeFile(folder / "t.ggtrace", "old");
    // Past the limit on a file's size, a write fails if the signal is ignored, and ends the process if not.
    for (const char* signal : {"--ignore-signal=XFSZ", "--default-signal=XFSZ"}) {
        const auto saved = runCommand(
            {"prlimit", "--fsize=60000",     "--core=0", "env",           signal,     programFolder() / "gridglass",
             "run",     "lesson:waves",      "--device", "sim:h100",      "--detail", "blocks",
             "--set",   "STEPS=4",           "--set",    "BLOCKS=100000", "--block",  "1",
             "-o",      folder / "t.ggtrace"});
        CHECK_THAT(saved.output, has("100,000 blocks"));
        CHECK(saved.exitCode != 0);
        CHECK(readFile(folder / "t.ggtrace") == "old");
    }
}

TEST_CASE("The worker needs no library but glibc, and runs with version 2.34 of that") {
    const auto [exitCode, needs] = runCommand({"objdump", "--private-headers", programFolder() / "gridglass-worker"});
    REQUIRE(exitCode == 0);
    const auto libraries = Regex(R"(NEEDED +(\S+))").findAll(needs);
    REQUIRE_FALSE(libraries.empty());
    for (const auto& library : libraries) CHECK(Regex(R"((libc|libm|ld-linux-x86-64)\.so\.\d)").matchWhole(library[1]));
#if !__GLIBC_PREREQ(2, 37) // Later headers rename calls such as strtol to functions that 2.34 lacks.
    const auto versions = Regex(R"(GLIBC_2\.(\d+))").findAll(needs);
    REQUIRE_FALSE(versions.empty());
    for (const auto& version : versions) CHECK(std::stoi(version[1]) <= 34);
#endif
}

TEST_CASE("A toolkit for CUDA 12 is passed over, by ./run and by CMake") {
    const TempFolder folder;
    const Path checkout = canonical(fixture("")).parent_path();
    const auto toolkitOf = [&](const std::string& release) {
        Path root = folder / release;
        for (const char* part : {"bin", "include/nvtx3"}) create_directories(root / part);
        writeFile(root / "include/nvrtc.h", "");
        writeFile(root / "bin/ptxas", "#!/bin/sh\necho Cuda compilation tools, release " + release + ", V0\n");
        permissions(root / "bin/ptxas", std::filesystem::perms::owner_all);
        return root.string();
    };
    const std::string older = toolkitOf("12.8");
    const std::string current = toolkitOf("13.1");
    const auto isUsable = [&](const std::string& root) {
        const char* script = R"(source "$0" && is_usable_toolkit "$1")";
        return runCommand({"bash", "-c", script, checkout / "cmake/dependencies.sh", root}).exitCode == 0;
    };
    CHECK_FALSE(isUsable(older));
    CHECK(isUsable(current));

    // The older one is named twice: by the environment, and by the cache of an earlier run.
    writeFile(folder / "CMakeLists.txt",
              fmt::format("cmake_minimum_required(VERSION 3.25)\nproject(Search NONE)\ninclude(\"{}\")\n"
                          "message(\"found ${{cudaRoot}}\")",
                          (checkout / "cmake/Cuda.cmake").string()));
    const auto [exitCode, log] = runCommand(
        {"env", "CUDA_HOME=" + older, fmt::format("PATH={}/bin:{}", current, std::getenv("PATH")), "cmake", "-GNinja",
         "-S", folder / "", "-B", folder / "build", "-DGRIDGLASS_PTXAS:FILEPATH=" + older + "/bin/ptxas"});
    CHECK(exitCode == 0);
    CHECK_THAT(log, has("found /") && !has(older));
}

TEST_CASE("Installed, it runs from any folder; without nvcc, for files of kernels alone") {
    const TempFolder folder;
    REQUIRE(runCommand({"cmake", "--install", programFolder(), "--prefix", folder / "usr"}).exitCode == 0);
    const auto installed = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"env", "-C", "/", "CUDA_VISIBLE_DEVICES=", folder / "usr/bin/gridglass"});
        return runCommand(words).output;
    };
    CHECK_THAT(installed({"run", "lesson:streams", "--set", "N=64", "-o", folder / "t.ggtrace"}), has("data is right"));
    installed({"export", folder / "t.ggtrace", "-o", folder / "t.svg"});
    CHECK_THAT(readFile(folder / "t.svg"), has("addUp"));
    // The module is loaded without its __init__.py, which needs NumPy.
    const char* asksModule =
        "import sys, types; p = sys.modules['p'] = types.ModuleType('p'); p.__path__ = sys.argv[1:];"
        "from p._program import command; print(command()[0], end='')";
    const Path found =
        runCommand({"python3", "-Bc", asksModule, folder / "usr/share/gridglass/python/gridglass"}).output;
    CHECK(equivalent(found, folder / "usr/bin/gridglass"));
    const std::string manual = readFile(folder / "usr/share/man/man1/gridglass.1");
    const std::string help = installed({"--help"});
    std::istringstream subcommands(help.substr(help.find("Subcommands:\n") + 13));
    for (std::string name, rest; subcommands >> name && std::getline(subcommands, rest);)
        CHECK_THAT(manual, has(".B " + name) || has(".BI " + name));

    const Path own = folder / "usr/lib/gridglass/cuda";
    for (const char* part : {"include", "bin"}) remove_all(own / part); // With NVIDIA's wheels, NVRTC lies there too.
    create_directories(own / "bin");
    for (const char* part : {"include", "bin/ptxas", "lib64"}) create_symlink(toolkitPath(part), own / part);
    CHECK_THAT(installed({"run", "lesson:vector-add", "--set", "N=64"}), has("c is right"));
    CHECK_THAT(installed({"run", "lesson:streams"}), has("bin/nvcc, which it takes to compile a file with host code"));

    // A captured program, too, takes the installation's toolkit and not the build's.
    remove(own / "bin/ptxas");
    writeFile(own / "bin/nvcc", fmt::format("#!/bin/sh\nexec '{}' \"$@\"\n", toolkitPath("bin/nvcc").string()));
    permissions(own / "bin/nvcc", std::filesystem::perms::owner_all);
    CHECK_THAT(installed({"capture", fixture("bench/matrix_add_program.cu"), "--detail", "blocks"}),
               has("gridglass/cuda/bin/ptxas"));
}

} // namespace
} // namespace gg::test
