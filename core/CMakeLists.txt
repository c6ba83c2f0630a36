# Nothing here uses Qt. Each folder is one library, and may use only those above it.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(pictures REQUIRED IMPORTED_TARGET spng libturbojpeg)
pkg_check_modules(dwarf REQUIRED IMPORTED_TARGET libdw libelf)

# What a kernel and a launch are.
gridglass_folder(base)
target_link_libraries(gridglass-base PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
gridglass_folder(ptx USES base)
gridglass_folder(launch USES base)
gridglass_folder(source USES launch ptx)
gridglass_folder(binding USES launch NEEDS PkgConfig::pictures)
gridglass_folder(detail USES launch ptx)
gridglass_folder(machine USES detail)
gridglass_folder(device USES detail)
gridglass_folder(launch_file USES device NEEDS tomlplusplus::tomlplusplus)
gridglass_folder(steps USES device)

# From a source to code that a device runs.
gridglass_folder(toolkit USES device machine NEEDS cuda::headers)
target_compile_definitions(gridglass-toolkit PRIVATE GRIDGLASS_OWN_WHEELS="${PROJECT_SOURCE_DIR}/.cuda/nvidia/cu13")
gridglass_folder(compile USES source toolkit NEEDS cuda::headers ${CMAKE_DL_LIBS})
gridglass_folder(probes USES toolkit)
gridglass_folder(debug USES steps NEEDS PkgConfig::dwarf)

# The two devices, and the two kinds of process that use them.
gridglass_folder(gpu USES probes NEEDS cuda::headers ${CMAKE_DL_LIBS})
gridglass_folder(sim USES steps JOINS 12)
gridglass_folder(numerics USES launch NEEDS Eigen3::Eigen)
gridglass_folder(protocol USES steps NEEDS cereal::cereal)
gridglass_folder(worker TYPE PROGRAM USES gpu sim protocol NEEDS cuda::headers)
gridglass_folder(runtime TYPE SHARED USES debug gpu sim numerics protocol source NEEDS cuda::headers PkgConfig::dwarf)

# Runs, and what is made of them.
gridglass_folder(trace USES machine steps NEEDS PkgConfig::zstd)
gridglass_folder(analysis USES source trace)
gridglass_folder(replay USES steps)
gridglass_folder(run USES analysis binding compile debug probes protocol replay NEEDS cuda::headers)
gridglass_folder(capture USES run NEEDS cuda::headers)
gridglass_folder(report USES run)
gridglass_folder(lesson USES capture launch_file report NEEDS tomlplusplus::tomlplusplus)
gridglass_folder(homework USES lesson NEEDS cuda::headers tomlplusplus::tomlplusplus)

# Lane loops must be vectorized, and the host must not fuse what the kernel keeps apart.
target_compile_options(gridglass-sim PRIVATE
    $<$<CONFIG:Release>:-O3> -ffp-contract=off -fno-math-errno -fno-trapping-math
    -fno-strict-aliasing)
# Both count lanes all the time, and every x86-64 processor since 2009 has an instruction for that.
foreach(target gridglass-sim gridglass-detail)
    target_compile_options(${target} PRIVATE -march=x86-64-v2)
endforeach()
# At -O3, GCC 12 sees overlaps and overflows in std::string that are not there.
target_compile_options(gridglass-sim PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overflow>)

# The worker is copied to other computers, and the runtime is loaded by users' programs, so they bring their own fmt.
add_library(own-fmt OBJECT fmt_definitions.cpp)
target_link_libraries(own-fmt PRIVATE fmt::fmt-header-only)
target_compile_options(own-fmt PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fkeep-inline-functions>)
foreach(target gridglass-worker gridglass-runtime)
    target_link_libraries(${target} PRIVATE own-fmt)
endforeach()
target_link_options(gridglass-worker PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--wrap=_dl_find_object,--wrap=arc4random) # See worker/older_glibc.cpp.
# mold would still ask for a newer glibc, on behalf of functions that it has dropped.
target_link_options(gridglass-worker PRIVATE -fuse-ld=bfd)

# A captured program links this in place of NVIDIA's runtime. Its symbols are bound at the start, so that no call is delayed.
use_cuda_errors(gridglass-runtime)
set_target_properties(gridglass-runtime PROPERTIES NO_SONAME ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_options(gridglass-runtime PRIVATE
    LINKER:-z,now LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map)
