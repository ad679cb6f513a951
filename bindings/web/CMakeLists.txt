# The WebAssembly module of the npm package. The host only compiles its sources, for the warnings and the linter.
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(skel_web_objects OBJECT ${sources})
target_link_libraries(skel_web_objects PRIVATE skel_runtime_private)
skel_embed_text(skel_web_objects ${PROJECT_SOURCE_DIR}/shaders/skinning.glsl)
if(NOT EMSCRIPTEN)
    return()
endif()

# What JavaScript calls as it is. The rest is marked EXPORT in native/.
set(exports clip_free player_curve player_find_root player_is_in_window player_is_planted player_parameter
            player_set_root player_state retarget_free)
list(TRANSFORM exports PREPEND _skel_)
list(JOIN exports , exports)

# It has none of Emscripten's JavaScript, and so needs none of the toolchain's flags, which are for programs.
set(CMAKE_EXE_LINKER_FLAGS "")
set(CMAKE_EXE_LINKER_FLAGS_RELEASE "")
add_executable(skel_web EXCLUDE_FROM_ALL $<TARGET_OBJECTS:skel_web_objects>)
set_target_properties(skel_web PROPERTIES SUFFIX .wasm)
target_link_libraries(skel_web PRIVATE skel_runtime)
target_link_options(skel_web PRIVATE -O1 --no-entry -Wl,--strip-all -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1MB
                    -sINITIAL_MEMORY=4MB -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0 -sEXPORTED_FUNCTIONS=_free,${exports})
