find_package(CLI11 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGL PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)
find_library(GRIDGLASS_QSCINTILLA qscintilla2_qt6 REQUIRED) # Its headers lie among Qt's.

add_library(gridglass-app STATIC
    figures/banks_figure.cpp figures/block_colours.cpp figures/block_detail.cpp figures/buffer_panel.cpp
    figures/charts.cpp figures/coalescing_figure.cpp figures/data_figure.cpp figures/device_figure.cpp
    figures/draw_list.cpp figures/figures.cpp figures/focus.cpp figures/gpu_figure.cpp figures/grid_figure.cpp
    figures/grid_layout.cpp figures/hierarchy_figure.cpp figures/latency_figure.cpp figures/occupancy_figure.cpp
    figures/program_figure.cpp figures/request_diagram.cpp figures/requests_figure.cpp figures/scene.cpp
    figures/source_figure.cpp
    figures/theme.cpp figures/timeline_figure.cpp figures/timeline_layout.cpp figures/warps_figure.cpp
    render/gl_quads.cpp render/paint.cpp render/resident_chart.cpp render/sheet.cpp
    window/argument_form.cpp window/code_editor.cpp window/drafts.cpp window/program_page.cpp window/source_card.cpp
    window/card.cpp window/detail_pages.cpp window/device_page.cpp window/figure_view.cpp
    window/file_actions.cpp window/findings_list.cpp window/latest_job.cpp window/launch_controls.cpp
    window/launch_panel.cpp window/main_window.cpp window/playback.cpp window/progress_box.cpp window/schedule_page.cpp
    window/session.cpp window/session_detail.cpp window/slider_field.cpp window/style.cpp window/timeline_card.cpp
    window/session_program.cpp window/session_source.cpp window/top_bar.cpp
    cli/command_line.cpp cli/commands.cpp cli/export_command.cpp cli/window_command.cpp)
set_target_properties(gridglass-app PROPERTIES AUTOMOC ON)
target_link_libraries(gridglass-app
    PUBLIC gridglass-core Qt6::Widgets Qt6::OpenGL ${GRIDGLASS_QSCINTILLA}
    PRIVATE CLI11::CLI11 Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(gridglass-app PRIVATE GRIDGLASS_VERSION="${PROJECT_VERSION}")
target_precompile_headers(gridglass-app PRIVATE <filesystem> <future> <fmt/format.h> <QtWidgets>)

add_executable(gridglass main.cpp)
target_link_libraries(gridglass PRIVATE gridglass-app)
