pkg_check_modules(SDL REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.0.18 SDL2_image)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebp libwebpmux)
find_package(GIF 5.1 REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui fontconfig freetype2)
enable_language(CXX)

# For every program that makes an OpenGL context through SDL.
add_library(skel_sdl INTERFACE)
target_link_libraries(skel_sdl INTERFACE PkgConfig::SDL PkgConfig::EPOXY)
if(SKEL_SANITIZE)
    target_sources(skel_sdl INTERFACE leak_check.c)
endif()

# All but main.c, so that tests can reach the parts that need no window.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|leak_check)\\.c$")
add_library(skel_tool STATIC ${sources})
# What it shares with the libraries, which do not export it: image formats, load options and the plan of a stored graph.
set(libskel ${PROJECT_SOURCE_DIR}/libskel)
target_sources(skel_tool PRIVATE
    ${libskel}/import/load/image_format.c ${libskel}/import/options/load_options.c ${libskel}/runtime/graph/stored.c)
target_include_directories(skel_tool PRIVATE ${libskel}/import ${libskel}/runtime ${libskel}/common)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.vert *.geom *.frag)
skel_embed_text(skel_tool ${shaders})
target_compile_definitions(skel_tool PUBLIC _GNU_SOURCE)
target_include_directories(skel_tool SYSTEM PUBLIC ${CGLM_INCLUDE_DIR})
target_include_directories(skel_tool PUBLIC . ${libskel})
target_link_libraries(skel_tool
    PUBLIC skel::import skel::gl PkgConfig::SDL PkgConfig::EPOXY PkgConfig::JANSSON
    PRIVATE PkgConfig::PNG PkgConfig::WEBP GIF::GIF PkgConfig::IMGUI ${CMAKE_DL_LIBS})

add_executable(skel main.c)
target_link_libraries(skel PRIVATE skel_tool skel_sdl)
