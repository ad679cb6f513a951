# skel_embed_text(TARGET FILE...) lets the sources of TARGET include "mesh.vert.h" for a FILE called mesh.vert, and so
# get its text as the string `mesh_vert`. The headers are written when configuring, so that a linter finds them before
# anything is built; editing a FILE configures again.
function(skel_embed_text target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} identifier)
        # Numbers rather than a literal, which C only promises to take up to 4,095 characters of.
        file(READ ${file} digits HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
        file(CONFIGURE OUTPUT ${folder}/${name}.h CONTENT "static const char ${identifier}[] = {${bytes}0};\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
