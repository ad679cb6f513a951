pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

add_library(skel_gl batch.c blended.c draw.c geometry.c image.c lights.c model.c paint.c pose.c program.c renderer.c
                    scene.c shadows.c state.c style.c surface.c table.c variant.c)
add_library(skel::gl ALIAS skel_gl)
target_link_libraries(skel_gl PUBLIC skel::runtime PRIVATE $<BUILD_INTERFACE:skel_runtime_private> PkgConfig::EPOXY)

set(shaders lighting.glsl material.glsl mesh.frag mesh.vert skinning.glsl)
list(TRANSFORM shaders PREPEND ${PROJECT_SOURCE_DIR}/shaders/)
skel_embed_text(skel_gl ${shaders})
