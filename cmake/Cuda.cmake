# Finds a CUDA 13 toolkit: an installed one, or NVIDIA's wheels that ./run puts in .cuda/.
# FindCUDAToolkit is not used, since it needs unversioned library names that the wheels lack.
function(check_ptxas isUsable ptxas)
    execute_process(COMMAND "${ptxas}" --version OUTPUT_VARIABLE version ERROR_QUIET)
    if(NOT version MATCHES "release 13[.]")
        set(${isUsable} FALSE PARENT_SCOPE)
    endif()
endfunction()

# The toolkit that an earlier run found may have been removed or replaced since.
set(isStillUsable TRUE)
check_ptxas(isStillUsable "${GRIDGLASS_PTXAS}")
if(GRIDGLASS_PTXAS AND NOT isStillUsable)
    foreach(found GRIDGLASS_PTXAS GRIDGLASS_CUDA_INCLUDE)
        unset(${found} CACHE)
    endforeach()
endif()

# PATH comes last, since what it holds is often a wrapper that lies outside the toolkit.
find_program(GRIDGLASS_PTXAS ptxas VALIDATOR check_ptxas
    HINTS ${PROJECT_SOURCE_DIR}/.cuda/nvidia/cu13/bin $ENV{CUDA_HOME}/bin /usr/local/cuda/bin /opt/cuda/bin)
if(NOT GRIDGLASS_PTXAS)
    message(FATAL_ERROR "No CUDA 13 toolkit was found. `./run build` installs NVIDIA's compiler wheels into .cuda/.")
endif()
file(REAL_PATH ${GRIDGLASS_PTXAS} ptxas)
cmake_path(GET ptxas PARENT_PATH cudaPrograms)
cmake_path(GET cudaPrograms PARENT_PATH cudaRoot)
find_path(GRIDGLASS_CUDA_INCLUDE nvrtc.h REQUIRED HINTS ${cudaRoot}/include)

add_library(cuda::headers INTERFACE IMPORTED)
target_include_directories(cuda::headers INTERFACE ${GRIDGLASS_CUDA_INCLUDE})
target_compile_definitions(cuda::headers INTERFACE GRIDGLASS_CUDA_ROOT="${cudaRoot}")

# Lets a target include "cuda_errors.inc". It is written while configuring, since clang-tidy needs it without a build.
function(use_cuda_errors target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/cuda-errors)
    target_include_directories(${target} PRIVATE ${folder})
    if(EXISTS ${folder}/cuda_errors.inc)
        return()
    endif()
    find_library(cudart libcudart.so.13 REQUIRED NO_CACHE HINTS ${cudaRoot}/lib64 ${cudaRoot}/lib)
    cmake_path(GET cudart PARENT_PATH libraries)
    file(MAKE_DIRECTORY ${folder})
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_CXX_COMPILER}
        ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_cuda_errors.cpp ${cudart} -Wl,-rpath,${libraries} -o ${folder}/list)
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${folder}/list OUTPUT_VARIABLE rows)
    file(WRITE ${folder}/cuda_errors.inc "${rows}")
endfunction()
