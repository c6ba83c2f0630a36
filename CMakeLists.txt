cmake_minimum_required(VERSION 3.25)
project(Gridglass VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/BuildSpeed.cmake)
include(cmake/Cuda.cmake)
include(cmake/Folders.cmake)
include(cmake/Translations.cmake)

# The programs look for their data in share/gridglass.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gridglass)
foreach(folder resources kernels)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/gridglass/${folder} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/app/python ${PROJECT_BINARY_DIR}/share/gridglass/python SYMBOLIC)

add_subdirectory(core)
add_subdirectory(app)
include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
