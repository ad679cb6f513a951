# Plug-ins and the measuring of memory need dlopen and fork.
if(NOT UNIX)
    return()
endif()

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

find_package(Threads REQUIRED)

# What a plug-in is compiled against.
add_library(skel_bench_peer INTERFACE)
target_include_directories(skel_bench_peer INTERFACE . ${PROJECT_SOURCE_DIR}/libskel/include)

file(GLOB sources CONFIGURE_DEPENDS *.c character/*.c features/*.c generated/*.c)
list(FILTER sources EXCLUDE REGEX "/startup.c$")
add_executable(skel-bench ${sources} peers/cglm.c peers/libskel.c)
target_include_directories(skel-bench SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
target_compile_definitions(skel-bench PRIVATE _DEFAULT_SOURCE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(skel-bench PRIVATE skel_bench_peer skel::import skel::runtime PkgConfig::JANSSON Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(skel-bench PRIVATE skel::gl skel_sdl)

pkg_check_modules(ASSIMP QUIET IMPORTED_TARGET assimp)
if(ASSIMP_FOUND)
    add_library(skel-bench-assimp MODULE peers/assimp.c)
    target_link_libraries(skel-bench-assimp PRIVATE skel_bench_peer PkgConfig::ASSIMP)
    set_target_properties(skel-bench-assimp PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

pkg_check_modules(XLIB QUIET IMPORTED_TARGET x11)
if(XLIB_FOUND)
    add_executable(skel-bench-startup startup.c)
    add_dependencies(skel-bench-startup skel)
    target_compile_definitions(skel-bench-startup PRIVATE _DEFAULT_SOURCE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                                                          SKEL_COMMAND="$<TARGET_FILE:skel>")
    target_link_libraries(skel-bench-startup PRIVATE PkgConfig::XLIB)
endif()
