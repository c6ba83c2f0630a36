find_package(Catch2 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets Svg Test)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/gridglass/tests SYMBOLIC)
add_compile_options(-O0) # Tests spend their time in the libraries, and compile twice as fast.

add_library(test-support STATIC support/catch_runner.cpp support/fixtures.cpp support/opcode_forms.cpp
    support/workers.cpp)
set_source_files_properties(support/catch_runner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(test-support PUBLIC gridglass-lesson Catch2::Catch2)

add_library(window-driver STATIC support/window_driver.cpp)
target_link_libraries(window-driver PUBLIC gridglass-app Qt6::Test)

add_executable(core-tests support/main.cpp
    core/kernel_test.cpp core/launch_test.cpp core/lesson_test.cpp core/occupancy_test.cpp core/ptx_test.cpp
    core/schedule_test.cpp core/source_test.cpp core/stamps_test.cpp core/trace_file_test.cpp
    core/released_files_test.cpp core/users_data_test.cpp core/users_text_test.cpp)
target_link_libraries(core-tests PRIVATE test-support cuda::headers)
add_test(NAME core COMMAND core-tests)

add_library(device-tests OBJECT
    devices/advice_test.cpp devices/arguments_test.cpp devices/counters_test.cpp devices/device_under_test.cpp
    devices/generated_test.cpp generated/generator.cpp devices/lessons_test.cpp devices/programs_test.cpp devices/results_test.cpp)
target_link_libraries(device-tests PUBLIC test-support ${CMAKE_DL_LIBS})
add_dependencies(device-tests gridglass-worker gridglass-runtime)

add_executable(sim-tests sim/main.cpp
    sim/decoder_test.cpp sim/detail_probes_test.cpp sim/execution_test.cpp sim/hazards_test.cpp sim/opcode_test.cpp sim/property_test.cpp
    sim/runtime_test.cpp sim/timing_test.cpp sim/worker_test.cpp)
target_link_libraries(sim-tests PRIVATE device-tests gridglass-sim)
add_test(NAME sim COMMAND sim-tests ~[programs])
add_test(NAME programs COMMAND sim-tests [programs])

add_library(stand-in-driver MODULE support/stand_in_driver.cpp)
target_link_libraries(stand-in-driver PRIVATE cuda::headers)
set_target_properties(stand-in-driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-in-driver)

add_executable(app-tests app/main.cpp app/other_gpus_test.cpp app/signals_test.cpp
    app/command_line_test.cpp app/detail_figures_test.cpp app/detail_pages_test.cpp app/figures_test.cpp
    app/export_test.cpp app/own_code_test.cpp app/robustness_test.cpp app/ssh_test.cpp
    app/teaching_test.cpp app/window_test.cpp)
target_link_libraries(app-tests PRIVATE test-support window-driver Qt6::Svg cuda::headers)
add_dependencies(app-tests gridglass stand-in-driver)
set(onScreen xvfb-run --auto-servernum "--server-args=-screen 0 1920x1080x24" env QT_QPA_PLATFORM=xcb)
add_test(NAME app COMMAND ${onScreen} GRIDGLASS_RENDERER=painter $<TARGET_FILE:app-tests> ~[renderer]~[ssh]~[tour])
add_test(NAME app-opengl COMMAND ${onScreen} GRIDGLASS_RENDERER=opengl $<TARGET_FILE:app-tests> [renderer])
add_test(NAME ssh COMMAND sh -c "test -x /usr/sbin/sshd || exit 77; exec \"$@\"" sh ${onScreen} $<TARGET_FILE:app-tests> [ssh])
set_tests_properties(app app-opengl ssh PROPERTIES RESOURCE_LOCK display SKIP_RETURN_CODE 77)

add_executable(gpu-tests gpu/main.cpp gpu/record_fixtures.cpp gpu/recording_test.cpp)
target_link_libraries(gpu-tests PRIVATE device-tests)
add_test(NAME gpu COMMAND gpu-tests)
set_tests_properties(gpu PROPERTIES SKIP_RETURN_CODE 77)

add_executable(bench-probe-cost bench/probe_cost.cpp)
target_link_libraries(bench-probe-cost PRIVATE test-support)

add_executable(bench-caches bench/cache_error.cpp)
target_link_libraries(bench-caches PRIVATE test-support cuda::compiler)

add_executable(bench-simulator bench/simulator_speed.cpp)
target_link_libraries(bench-simulator PRIVATE test-support)
target_compile_options(bench-simulator PRIVATE -O2)
add_executable(bench-slider bench/slider_latency.cpp)
target_link_libraries(bench-slider PRIVATE window-driver cuda::compiler)

foreach(program scale soak)
    add_executable(bench-${program} bench/${program}.cpp)
    target_link_libraries(bench-${program} PRIVATE window-driver test-support)
endforeach()

# Without libFuzzer it is only compiled, so that it keeps up with the code.
add_library(fuzz-readers OBJECT fuzz/fuzz.cpp)
target_link_libraries(fuzz-readers PUBLIC gridglass-lesson)
if(CMAKE_CXX_FLAGS MATCHES fuzzer)
    add_executable(fuzz)
    target_link_libraries(fuzz PRIVATE fuzz-readers -fsanitize=fuzzer)
endif()
