find_package(Catch2 REQUIRED)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/gridglass/tests SYMBOLIC)

add_library(test-support STATIC support/catch_runner.cpp support/fixtures.cpp)
target_link_libraries(test-support PUBLIC gridglass-core Catch2::Catch2)
target_compile_options(test-support PUBLIC -O0) # Tests spend their time in the libraries, and compile twice as fast.
set_source_files_properties(support/catch_runner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(gpu-tests gpu/main.cpp gpu/recording_test.cpp)
target_link_libraries(gpu-tests PRIVATE test-support)
add_test(NAME gpu COMMAND gpu-tests)
set_tests_properties(gpu PROPERTIES SKIP_RETURN_CODE 77)

add_executable(bench-probe-cost bench/probe_cost.cpp)
target_link_libraries(bench-probe-cost PRIVATE test-support)
