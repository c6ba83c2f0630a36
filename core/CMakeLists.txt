# Nothing here uses Qt. Each library may use only those above it.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# What both the worker and its client need. It links no shared library, so the worker can be copied to another host.
add_library(gridglass-common STATIC
    base/descriptor.cpp base/files.cpp base/process.cpp base/text.cpp
    ptx/exits.cpp ptx/lexer.cpp ptx/module.cpp ptx/parser.cpp ptx/printer.cpp ptx/writes.cpp
    launch/contents.cpp launch/element.cpp launch/expression.cpp launch/expression_parser.cpp launch/shape.cpp
    device/limits.cpp device/occupancy.cpp
    analysis/requests.cpp
    detail/detail.cpp detail/event_log.cpp detail/sites.cpp
    gpu/detail_recorder.cpp gpu/stamps.cpp
    worker/protocol.cpp)
target_link_libraries(gridglass-common PUBLIC fmt::fmt-header-only Threads::Threads PRIVATE cereal::cereal)
target_precompile_headers(gridglass-common PRIVATE
    <algorithm> <filesystem> <functional> <future> <map> <optional> <variant> <vector> <fmt/format.h>)

add_library(gridglass-sim STATIC
    sim/access.cpp sim/block.cpp sim/decoder.cpp sim/form.cpp sim/grid.cpp sim/library.cpp sim/memory.cpp sim/real.cpp
    sim/hazards.cpp sim/observer.cpp
    sim/scheduler.cpp sim/sim_device.cpp sim/symbols.cpp sim/timing.cpp sim/traffic.cpp sim/warp.cpp
    sim/ops/asynchronous.cpp sim/ops/bit_field.cpp sim/ops/collective.cpp sim/ops/compare.cpp sim/ops/control.cpp
    sim/ops/convert.cpp sim/ops/integer.cpp sim/ops/load_store.cpp sim/ops/matrix.cpp sim/ops/move.cpp
    sim/ops/real_arithmetic.cpp sim/ops/texture.cpp)
target_link_libraries(gridglass-sim PUBLIC gridglass-common)
# Lane loops must be vectorized, and the host must not fuse what the kernel keeps apart.
target_compile_options(gridglass-sim PRIVATE -O3 -ffp-contract=off -fno-math-errno -fno-strict-aliasing -funroll-loops)
# At -O3, GCC 12 sees overlaps and overflows in std::string that are not there.
target_compile_options(gridglass-sim PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overflow>)
target_precompile_headers(gridglass-sim PRIVATE <algorithm> <cmath> <functional> <map> <memory> <ranges> <fmt/format.h>)

add_executable(gridglass-worker
    gpu/driver.cpp gpu/gpu_device.cpp gpu/gpu_module.cpp gpu/gpu_texture.cpp gpu/query.cpp
    worker/buffer_map.cpp worker/executor.cpp worker/main.cpp worker/printed_output.cpp)
target_link_libraries(gridglass-worker PRIVATE gridglass-sim cuda::headers ${CMAKE_DL_LIBS})
target_link_options(gridglass-worker PRIVATE -static-libstdc++ -static-libgcc)

add_library(gridglass-core STATIC
    launch/arguments.cpp launch/launch_file.cpp launch/npy.cpp launch/spec.cpp launch/texture.cpp
    compile/assembler.cpp compile/compiler.cpp compile/signature.cpp
    device/presets.cpp
    gpu/detail_probes.cpp gpu/probes.cpp
    trace/container.cpp trace/detail_section.cpp trace/trace.cpp trace/trace_file.cpp
    worker/client.cpp
    run/kernel.cpp run/microbenchmarks.cpp run/runner.cpp
    analysis/advice.cpp analysis/block_story.cpp analysis/counters.cpp analysis/memory_traffic.cpp
    analysis/narration.cpp analysis/schedule.cpp analysis/sm_model.cpp analysis/warp_path.cpp
    report/block_tables.cpp report/report.cpp)
target_link_libraries(gridglass-core
    PUBLIC gridglass-common nlohmann_json::nlohmann_json
    PRIVATE cuda::compiler tomlplusplus::tomlplusplus PkgConfig::zstd)
target_precompile_headers(gridglass-core PRIVATE <filesystem> <future> <regex> <fmt/format.h> <nlohmann/json.hpp>)
add_dependencies(gridglass-core gridglass-worker)
