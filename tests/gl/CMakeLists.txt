add_library(test_graphics STATIC graphics.c studio.c)
target_link_libraries(test_graphics PUBLIC test_support skel::gl skel_sdl)

# Each runs on OpenGL 3.3, and again on OpenGL ES 3.0.
foreach(name skinning pictures lights materials scenes)
    skel_add_test(gl_${name} SOURCES test_${name}.c LIBRARIES test_graphics)
    add_test(NAME gles_${name} COMMAND test_gl_${name})
    set_tests_properties(gles_${name} PROPERTIES ENVIRONMENT TEST_API=es TIMEOUT 300)
endforeach()

skel_add_test(gles2_skinning SOURCES test_es2.c LIBRARIES test_graphics)
skel_embed_text(test_gles2_skinning ${PROJECT_SOURCE_DIR}/shaders/skinning.glsl)

# It takes the shaders' text from the library's own source, since the library does not export it.
skel_add_test(gl_variants SOURCES test_variants.c ${PROJECT_SOURCE_DIR}/libskel/gl/gpu/variant.c)
target_compile_definitions(test_gl_variants PRIVATE _DEFAULT_SOURCE)
target_include_directories(test_gl_variants PRIVATE ${PROJECT_SOURCE_DIR}/libskel/gl/gpu ${PROJECT_BINARY_DIR}/libskel/gl/embedded)
