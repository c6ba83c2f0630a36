# Finds a CUDA toolkit: an installed one, or NVIDIA's wheels that ./run puts in .cuda/.
# FindCUDAToolkit is not used, since it needs unversioned library names that the wheels lack.
# PATH comes last, since what it holds is often a wrapper that lies outside the toolkit.
find_program(GRIDGLASS_PTXAS ptxas REQUIRED
    HINTS ${PROJECT_SOURCE_DIR}/.cuda/nvidia/cu13/bin $ENV{CUDA_HOME}/bin /usr/local/cuda/bin /opt/cuda/bin)
file(REAL_PATH ${GRIDGLASS_PTXAS} ptxas)
cmake_path(GET ptxas PARENT_PATH cudaPrograms)
cmake_path(GET cudaPrograms PARENT_PATH cudaRoot)
find_path(GRIDGLASS_CUDA_INCLUDE nvrtc.h REQUIRED HINTS ${cudaRoot}/include)
find_library(GRIDGLASS_NVRTC NAMES nvrtc libnvrtc.so.13 REQUIRED HINTS ${cudaRoot}/lib64 ${cudaRoot}/lib)

add_library(cuda::headers INTERFACE IMPORTED)
target_include_directories(cuda::headers INTERFACE ${GRIDGLASS_CUDA_INCLUDE})
target_compile_definitions(cuda::headers INTERFACE GRIDGLASS_CUDA_ROOT="${cudaRoot}")

add_library(cuda::compiler INTERFACE IMPORTED)
target_link_libraries(cuda::compiler INTERFACE cuda::headers ${GRIDGLASS_NVRTC})
# NVRTC loads its builtins by name, and only the older kind of search path reaches a library's own loads.
target_link_options(cuda::compiler INTERFACE LINKER:--disable-new-dtags)
