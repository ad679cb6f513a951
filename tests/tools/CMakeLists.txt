pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)
pkg_check_modules(WEBP_DEMUX REQUIRED IMPORTED_TARGET libwebpdemux)

add_library(test_shell STATIC shell.c)
add_dependencies(test_shell skel)
target_link_libraries(test_shell PUBLIC test_support)
target_compile_definitions(test_shell
    PUBLIC _GNU_SOURCE SKEL_FOLDER="$<TARGET_FILE_DIR:skel>"
    PRIVATE DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")

skel_add_test(tool_command SOURCES test_command.c LIBRARIES test_shell)
skel_add_test(tool_bake SOURCES test_bake.c LIBRARIES test_shell)
skel_add_test(tool_convert SOURCES test_convert.c LIBRARIES test_shell PkgConfig::SDL)
skel_add_test(tool_files SOURCES test_files.c LIBRARIES test_shell skel_tool)
skel_add_test(tool_decode SOURCES test_decode.c LIBRARIES skel_tool PkgConfig::PNG)
skel_add_test(tool_reports SOURCES test_reports.c LIBRARIES test_shell PkgConfig::JANSSON)
skel_add_test(tool_check SOURCES test_check.c ../import/strider.c LIBRARIES test_shell PkgConfig::JANSSON)
skel_add_test(tool_render SOURCES test_render.c picture.c LIBRARIES test_shell PkgConfig::SDL)
skel_add_test(tool_films SOURCES test_films.c picture.c LIBRARIES test_shell PkgConfig::SDL PkgConfig::WEBP_DEMUX)
skel_add_test(tool_trace SOURCES test_trace.c picture.c LIBRARIES test_shell PkgConfig::SDL PkgConfig::JANSSON)
skel_add_test(tool_controls SOURCES test_controls.c LIBRARIES skel_tool)
skel_add_test(tool_editing SOURCES test_editing.c LIBRARIES test_shell skel_tool)
skel_add_test(tool_viewer SOURCES test_viewer.c LIBRARIES test_shell PkgConfig::X11)
skel_add_test(tool_terrain SOURCES test_terrain.c LIBRARIES skel_tool)
