pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

add_library(skel_gl draw.c geometry.c model.c pose.c program.c renderer.c surface.c table.c)
add_library(skel::gl ALIAS skel_gl)
target_link_libraries(skel_gl PUBLIC skel::runtime PRIVATE PkgConfig::EPOXY)

set(shaders mesh.frag mesh.vert skinning.glsl studio.glsl)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/)
skel_embed_text(skel_gl ${shaders})
