# Each folder is one library, and may use only those above it.
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Gui Widgets PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_library(GRIDGLASS_QSCINTILLA qscintilla2_qt6 REQUIRED) # Its headers lie among Qt's.
pkg_check_modules(cgif REQUIRED IMPORTED_TARGET cgif)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)

# These six make no widget, so they also work without a display.
gridglass_folder(figures USES lesson NEEDS Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
target_link_libraries(gridglass-figures PUBLIC Qt6::Gui)
gridglass_folder(render USES figures NEEDS PkgConfig::cgif)
gridglass_folder(handout USES render)
gridglass_folder(page USES handout)
gridglass_folder(serve USES page)
gridglass_folder(window/model USES figures homework)

gridglass_folder(window/widgets USES model render)
target_link_libraries(gridglass-widgets PUBLIC Qt6::Widgets ${GRIDGLASS_QSCINTILLA})
gridglass_folder(window/launch_panel USES widgets)
gridglass_folder(window/pages USES widgets)
gridglass_folder(window/teaching USES launch_panel pages)
gridglass_folder(window/homework_panel USES widgets)
gridglass_folder(window/shell USES homework_panel page teaching)
gridglass_folder(cli USES serve shell NEEDS CLI11::CLI11 PkgConfig::fontconfig)
target_compile_definitions(gridglass-cli PRIVATE GRIDGLASS_VERSION="${PROJECT_VERSION}")

foreach(folder model widgets pages teaching homework_panel)
    set_target_properties(gridglass-${folder} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
endforeach()
# These spend their time in Qt and in the libraries below. -O0 would save little, and it slows those libraries too,
# because the linker keeps only one copy of each template's function.
foreach(folder handout page serve model widgets launch_panel pages teaching homework_panel shell cli)
    target_compile_options(gridglass-${folder} PRIVATE -O1)
endforeach()

add_executable(gridglass main.cpp)
target_link_libraries(gridglass PRIVATE gridglass-cli)
add_dependencies(gridglass gridglass-worker gridglass-runtime catalogs)
