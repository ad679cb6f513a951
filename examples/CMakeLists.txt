# The examples link libskel as a game would, and bake their models as part of the build.
enable_language(CXX)

set(character ${PROJECT_SOURCE_DIR}/fixtures/character)
add_custom_target(example_models)
skel_bake(example_models OUTPUT hero.skel MODEL ${character}/character.dae
          CLIPS ${character}/walk.dae ${character}/walk_forward.dae)
skel_bake(example_models OUTPUT game/hero.skel MODEL game/hero.json)
skel_bake(example_models OUTPUT matching/follower.skel MODEL matching/follower.json)
foreach(prop firefly hill meadow staff target)
    skel_bake(example_models OUTPUT game/${prop}.skel MODEL game/${prop}.dae)
endforeach()

function(add_example name)
    add_executable(example-${name} ${ARGN})
    add_dependencies(example-${name} example_models)
    target_compile_definitions(example-${name} PRIVATE MODELS="${CMAKE_CURRENT_BINARY_DIR}")
    target_link_libraries(example-${name} PRIVATE skel::runtime)
endfunction()

add_example(player player.c)
add_example(matching matching/main.c)

add_example(game game/demo.c game/hero.c game/hill.c game/main.c game/world.c)
target_include_directories(example-game SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
target_link_libraries(example-game PRIVATE skel::gl skel_sdl)

add_example(engine engine.cpp)
target_compile_features(example-engine PRIVATE cxx_std_17)
target_include_directories(example-engine SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
target_link_libraries(example-engine PRIVATE skel_sdl)
