find_package(Catch2 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets Svg Test)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/gridglass/tests SYMBOLIC)
add_compile_options(-O0) # Tests spend their time in the libraries, and compile sooner without optimization.
foreach(folder app core devices generated gpu sim)
    file(GLOB ${folder}Sources CONFIGURE_DEPENDS ${folder}/*.cpp)
endforeach()

add_library(test-support STATIC support/catch_runner.cpp support/fixtures.cpp support/opcode_forms.cpp support/stepped_launch.cpp
    support/workers.cpp)
set_source_files_properties(support/catch_runner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(test-support PUBLIC gridglass-homework Catch2::Catch2)
add_dependencies(test-support gridglass-worker gridglass-runtime)

add_library(window-driver STATIC support/window_driver.cpp)
target_link_libraries(window-driver PUBLIC gridglass-shell Qt6::Test)
add_dependencies(window-driver gridglass)

add_library(stand-in-driver MODULE support/stand_in_driver.cpp)
target_link_libraries(stand-in-driver PRIVATE cuda::headers)
# Its functions must call each other, and not those of the same names that the runtime gives a captured program.
target_link_options(stand-in-driver PRIVATE LINKER:-Bsymbolic)
set_target_properties(stand-in-driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-in-driver)

add_executable(core-tests support/main.cpp ${coreSources})
target_link_libraries(core-tests PRIVATE test-support cuda::headers)
add_test(NAME core COMMAND core-tests)
# The linker takes the JSON library's functions from these two, and opening a trace would be slow with -O0.
target_compile_options(test-support PRIVATE -O1)
target_compile_options(core-tests PRIVATE -O1)

# These run on the simulator and on a GPU alike.
add_library(device-tests OBJECT ${devicesSources} ${generatedSources})
target_link_libraries(device-tests PUBLIC test-support ${CMAKE_DL_LIBS} PRIVATE cuda::headers)

add_executable(sim-tests ${simSources})
target_link_libraries(sim-tests PRIVATE device-tests gridglass-sim)
add_test(NAME sim COMMAND sim-tests ~[programs])
add_test(NAME programs COMMAND sim-tests [programs])

add_executable(gpu-tests ${gpuSources})
target_link_libraries(gpu-tests PRIVATE device-tests)
add_test(NAME gpu COMMAND gpu-tests)
set_tests_properties(gpu PROPERTIES SKIP_RETURN_CODE 77)

add_executable(app-tests ${appSources})
target_link_libraries(app-tests PRIVATE test-support window-driver Qt6::Svg cuda::headers)
add_dependencies(app-tests stand-in-driver)
set(onScreen xvfb-run --auto-servernum "--server-args=-screen 0 1920x1080x24" env QT_QPA_PLATFORM=xcb)
add_test(NAME app COMMAND ${onScreen} $<TARGET_FILE:app-tests> ~[model]~[ssh]~[tour])
add_test(NAME model COMMAND env QT_QPA_PLATFORM=offscreen $<TARGET_FILE:app-tests> [model])
add_test(NAME ssh COMMAND sh -c "test -x /usr/sbin/sshd || exit 77; exec \"$@\"" sh ${onScreen} $<TARGET_FILE:app-tests> [ssh])
set_tests_properties(app ssh PROPERTIES RESOURCE_LOCK display SKIP_RETURN_CODE 77)

# `./run test` makes this environment.
set(pytest ${PROJECT_BINARY_DIR}/venv/bin/python -m pytest --quiet)
add_test(NAME python COMMAND ${pytest} tests/python WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME browser COMMAND ${pytest} tests/browser WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# The rest is built only when it is asked for.
add_custom_target(benchmarks)
function(add_benchmark name source)
    add_executable(bench-${name} EXCLUDE_FROM_ALL bench/${source})
    target_link_libraries(bench-${name} PRIVATE ${ARGN})
    add_dependencies(benchmarks bench-${name})
endfunction()
add_benchmark(probe-cost probe_cost.cpp test-support)
add_benchmark(caches cache_error.cpp test-support cuda::headers)
add_benchmark(simulator simulator_speed.cpp test-support)
add_benchmark(checks check_cost.cpp test-support)
add_benchmark(grading grading.cpp test-support)
add_dependencies(bench-grading gridglass)
add_benchmark(slider slider_latency.cpp window-driver cuda::headers)
add_benchmark(scale scale.cpp window-driver test-support)
add_benchmark(steps steps.cpp window-driver test-support)
add_benchmark(soak soak.cpp window-driver test-support)
target_compile_options(bench-simulator PRIVATE -O2) # It holds the scalar loops that the simulator is measured against.

add_library(fuzz-readers OBJECT EXCLUDE_FROM_ALL fuzz/fuzz.cpp fuzz/file_readers.cpp)
target_link_libraries(fuzz-readers PUBLIC gridglass-homework)
if(CMAKE_CXX_FLAGS MATCHES fuzzer)
    add_executable(fuzz)
    target_link_libraries(fuzz PRIVATE fuzz-readers -fsanitize=fuzzer)
endif()
