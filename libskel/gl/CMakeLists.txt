pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

# frame/ draws what model/ holds, and both are built on gpu/.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(skel_gl ${sources})
target_include_directories(skel_gl PRIVATE .)
add_library(skel::gl ALIAS skel_gl)
target_link_libraries(skel_gl PUBLIC skel::runtime PRIVATE $<BUILD_INTERFACE:skel_runtime_private> PkgConfig::EPOXY)

set(shaders lighting.glsl material.glsl mesh.frag mesh.vert skinning.glsl)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/)
skel_embed_text(skel_gl ${shaders})
