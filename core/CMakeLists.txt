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
    base/descriptor.cpp base/files.cpp base/i18n.cpp base/process.cpp base/text.cpp
    ptx/exits.cpp ptx/lexer.cpp ptx/module.cpp ptx/names.cpp ptx/parser.cpp ptx/printer.cpp ptx/writes.cpp
    launch/contents.cpp launch/element.cpp launch/expression.cpp launch/expression_parser.cpp launch/shape.cpp
    launch/snapshot.cpp
    device/limits.cpp device/occupancy.cpp
    analysis/requests.cpp
    detail/detail.cpp detail/event_log.cpp detail/sites.cpp
    gpu/detail_recorder.cpp gpu/stamps.cpp
    capture/log.cpp worker/protocol.cpp)
target_link_libraries(gridglass-common PUBLIC fmt::fmt-header-only Threads::Threads PRIVATE cereal::cereal)
target_precompile_headers(gridglass-common PRIVATE
    <algorithm> <filesystem> <functional> <future> <map> <optional> <variant> <vector> <fmt/format.h>)

add_library(gridglass-sim STATIC
    sim/access.cpp sim/block.cpp sim/decoder.cpp sim/form.cpp sim/grid.cpp sim/library.cpp sim/memory.cpp sim/real.cpp
    sim/hazards.cpp sim/observer.cpp
    sim/scheduler.cpp sim/sim_device.cpp sim/sim_streams.cpp sim/symbols.cpp sim/timing.cpp sim/traffic.cpp sim/warp.cpp
    sim/ops/asynchronous.cpp sim/ops/bit_field.cpp sim/ops/collective.cpp sim/ops/compare.cpp sim/ops/control.cpp
    sim/ops/convert.cpp sim/ops/integer.cpp sim/ops/load_store.cpp sim/ops/matrix.cpp sim/ops/move.cpp
    sim/ops/real_arithmetic.cpp sim/ops/texture.cpp)
target_link_libraries(gridglass-sim PUBLIC gridglass-common)
# Lane loops must be vectorized, and the host must not fuse what the kernel keeps apart.
target_compile_options(gridglass-sim PRIVATE
    $<$<CONFIG:Release>:-O3 -funroll-loops> -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
# At -O3, GCC 12 sees overlaps and overflows in std::string that are not there.
target_compile_options(gridglass-sim PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overflow>)
target_precompile_headers(gridglass-sim PRIVATE <algorithm> <cmath> <functional> <map> <memory> <ranges> <fmt/format.h>)

add_library(gridglass-gpu STATIC
    gpu/driver.cpp gpu/gpu_device.cpp gpu/gpu_module.cpp gpu/gpu_streams.cpp gpu/gpu_texture.cpp gpu/query.cpp
    gpu/recorder.cpp)
target_link_libraries(gridglass-gpu PUBLIC gridglass-common PRIVATE cuda::headers ${CMAKE_DL_LIBS})
target_precompile_headers(gridglass-gpu PRIVATE <algorithm> <functional> <map> <memory> <fmt/format.h>)

add_executable(gridglass-worker worker/buffer_map.cpp worker/executor.cpp worker/main.cpp worker/printed_output.cpp)
target_link_libraries(gridglass-worker PRIVATE gridglass-sim gridglass-gpu)
target_link_options(gridglass-worker PRIVATE -static-libstdc++ -static-libgcc)

add_library(gridglass-assembler STATIC compile/assembler.cpp gpu/probes.cpp)
target_link_libraries(gridglass-assembler PUBLIC gridglass-common PRIVATE cuda::headers)

# What a captured program links in place of NVIDIA's runtime.
add_library(gridglass-runtime SHARED
    runtime/api_copy.cpp runtime/api_device.cpp runtime/api_error.cpp runtime/api_launch.cpp runtime/api_memory.cpp
    runtime/api_stream.cpp runtime/api_texture.cpp runtime/modules.cpp runtime/operations.cpp runtime/runtime.cpp
    runtime/snapshots.cpp)
set_target_properties(gridglass-runtime PROPERTIES NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(gridglass-runtime PRIVATE gridglass-sim gridglass-gpu gridglass-assembler cuda::headers)
target_link_options(gridglass-runtime PRIVATE
    LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map)
target_precompile_headers(gridglass-runtime PRIVATE <algorithm> <filesystem> <functional> <map> <fmt/format.h>)

add_library(gridglass-core STATIC
    launch/arguments.cpp launch/guess.cpp launch/launch_file.cpp launch/npy.cpp launch/spec.cpp launch/texture.cpp
    compile/compiler.cpp compile/nvcc.cpp compile/signature.cpp compile/source_text.cpp compile/types.cpp
    device/presets.cpp
    gpu/detail_probes.cpp
    trace/block_columns.cpp trace/checks.cpp trace/container.cpp trace/trace.cpp trace/trace_file.cpp
    worker/client.cpp worker/ssh.cpp
    run/kernel.cpp run/kernel_cache.cpp run/microbenchmarks.cpp run/runner.cpp run/sweep.cpp
    capture/build.cpp capture/capture.cpp capture/log_reader.cpp
    analysis/advice.cpp analysis/block_story.cpp analysis/counters.cpp analysis/memory_traffic.cpp
    analysis/narration.cpp analysis/program_timeline.cpp analysis/schedule.cpp analysis/sm_model.cpp
    analysis/comparison.cpp analysis/facts.cpp analysis/warp_path.cpp
    lesson/course.cpp lesson/glossary.cpp lesson/lesson.cpp lesson/numbers.cpp lesson/rehearsal.cpp
    report/block_tables.cpp report/fact_tables.cpp report/report.cpp)
target_link_libraries(gridglass-core
    PUBLIC gridglass-assembler nlohmann_json::nlohmann_json
    PRIVATE cuda::compiler tomlplusplus::tomlplusplus PkgConfig::zstd)
target_precompile_headers(gridglass-core PRIVATE <filesystem> <future> <regex> <fmt/format.h> <nlohmann/json.hpp>)
