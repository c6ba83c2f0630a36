find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGL PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_library(GRIDGLASS_QSCINTILLA qscintilla2_qt6 REQUIRED) # Its headers lie among Qt's.

pkg_check_modules(cgif REQUIRED IMPORTED_TARGET cgif)

file(GLOB appSources CONFIGURE_DEPENDS */*.cpp)
add_library(gridglass-app STATIC ${appSources})
set_target_properties(gridglass-app PROPERTIES AUTOMOC ON)
target_link_libraries(gridglass-app
    PUBLIC gridglass-lesson Qt6::Widgets Qt6::OpenGL ${GRIDGLASS_QSCINTILLA}
    PRIVATE CLI11::CLI11 PkgConfig::cgif Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(gridglass-app PRIVATE GRIDGLASS_VERSION="${PROJECT_VERSION}")
set_target_properties(gridglass-app PROPERTIES UNITY_BUILD_BATCH_SIZE 24)

add_executable(gridglass main.cpp)
target_link_libraries(gridglass PRIVATE gridglass-app)
add_dependencies(gridglass-app gridglass-worker gridglass-runtime catalogs)
