foreach(name interpolation pose skinning transform)
    skel_add_test(${name} SOURCES ${name}_test.c)
endforeach()

skel_add_test(exactness SOURCES exactness_test.c LIBRARIES skel_import_private)

foreach(name blend ik mesh)
    skel_add_test(${name} SOURCES ${name}_test.c)
endforeach()

foreach(name player events root_motion saving)
    skel_add_test(${name} SOURCES ${name}_test.c walker.c)
endforeach()
skel_add_test(retarget SOURCES retarget_test.c figure.c)
