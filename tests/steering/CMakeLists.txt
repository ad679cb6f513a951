foreach(name matching warping)
    skel_add_test(${name} SOURCES ${name}_test.c driver.c ../import/strider.c ../support/converted.c
        ../support/exercise.c LIBRARIES PkgConfig::JANSSON skel_runtime_private)
endforeach()
