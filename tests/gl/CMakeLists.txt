add_library(test_graphics STATIC graphics.c studio.c)
target_link_libraries(test_graphics PUBLIC test_support skel::gl skel_sdl)

# Each runs on OpenGL 3.3, and again on OpenGL ES 3.0.
foreach(name skinning pictures)
    skel_add_test(gl_${name} SOURCES test_${name}.c LIBRARIES test_graphics)
    add_test(NAME gles_${name} COMMAND test_gl_${name})
    set_tests_properties(gles_${name} PROPERTIES ENVIRONMENT TEST_API=es TIMEOUT 300)
endforeach()
