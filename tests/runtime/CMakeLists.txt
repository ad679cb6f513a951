foreach(name interpolation pose skinning transform)
    skel_add_test(${name} SOURCES ${name}_test.c)
endforeach()

skel_add_test(exactness SOURCES exactness_test.c $<TARGET_OBJECTS:skel_import> LIBRARIES skel_import_private)

foreach(name blend ik mesh)
    skel_add_test(${name} SOURCES ${name}_test.c)
endforeach()

foreach(name player events root_motion saving)
    skel_add_test(${name} SOURCES ${name}_test.c walker.c)
endforeach()
skel_add_test(retarget SOURCES retarget_test.c figure.c)

skel_add_test(file SOURCES file_test.c ../support/exercise.c LIBRARIES skel_runtime_private)
skel_add_test(crowd SOURCES crowd_test.c LIBRARIES Threads::Threads)
target_link_options(test_crowd PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
