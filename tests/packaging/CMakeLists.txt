# A game's own project, which .ci/packaging builds outside the checkout, beside examples/player.c and the character.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(SKEL_URL)
    include(FetchContent)
    FetchContent_Declare(skel GIT_REPOSITORY ${SKEL_URL} GIT_TAG main)
    FetchContent_MakeAvailable(skel)
else()
    find_package(skel 0.1 REQUIRED COMPONENTS ${SKEL_COMPONENTS})
endif()
if(NOT EXISTS ${skel_SHADER_DIR}/skinning.glsl)
    message(FATAL_ERROR "There is no skinning.glsl in ${skel_SHADER_DIR}")
endif()

add_executable(player player.c)
target_link_libraries(player PRIVATE skel::runtime)
skel_bake(player OUTPUT models/hero.skel MODEL art/character.dae CLIPS art/walk_forward.dae)

if(SKEL_COMPONENTS)
    add_executable(importer importer.c)
    target_link_libraries(importer PRIVATE skel::import skel::gl)
endif()
