pkg_check_modules(SDL REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.0.18 SDL2_image)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# For every program that makes an OpenGL context through SDL.
add_library(skel_sdl INTERFACE)
target_link_libraries(skel_sdl INTERFACE PkgConfig::SDL PkgConfig::EPOXY)
if(SKEL_SANITIZE)
    target_sources(skel_sdl INTERFACE leak_check.c)
endif()

add_executable(skel
    main.c bake.c convert.c check.c info.c pose.c render.c view.c
    allocate.c folder.c json.c keys.c load.c obj.c options.c output.c posed_mesh.c scene.c table.c text.c
    faults/faults.c faults/motion.c
    stage/bones.c stage/camera.c stage/canvas.c stage/extent.c stage/grid.c stage/images.c stage/overlay.c
    stage/stage.c stage/window.c
    stage/crowd.c stage/feet.c stage/heights.c stage/terrain.c stage/world.c
    viewer/controls.c viewer/timeline.c viewer/viewer.c)
skel_embed_text(skel stage/bones.frag stage/bones.vert stage/grid.frag stage/grid.vert)
skel_embed_text(skel stage/terrain.frag stage/terrain.vert)
target_compile_definitions(skel PRIVATE _GNU_SOURCE)
target_include_directories(skel SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
target_link_libraries(skel PRIVATE skel::import skel::gl skel_sdl PkgConfig::JANSSON)
