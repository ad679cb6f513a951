# skel_bake(TARGET OUTPUT file.skel MODEL file [CLIPS file...] [OPTIONS option...])
#
# Bakes a model before TARGET is built, and again only when a file that it was made from changes, textures included.
# OUTPUT is relative to the current build folder, and the other paths to the current source folder. OPTIONS are those of
# `skel bake`. Call it in the folder that defines TARGET.
#
# It runs the `skel` that was built or installed with the library. Set SKEL_EXECUTABLE to run another, as a
# cross-compiled game must.
function(skel_bake target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "OUTPUT;MODEL" "CLIPS;OPTIONS")
    if(NOT ARG_OUTPUT OR NOT ARG_MODEL OR ARG_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: skel_bake(TARGET OUTPUT file.skel MODEL file [CLIPS file...] [OPTIONS option...])")
    endif()
    if(TARGET skel::skel AND NOT SKEL_EXECUTABLE AND NOT CMAKE_CROSSCOMPILING)
        set(tool skel::skel)
    else()
        find_program(SKEL_EXECUTABLE skel REQUIRED DOC "The skel command, which bakes models")
        set(tool ${SKEL_EXECUTABLE})
    endif()

    cmake_path(ABSOLUTE_PATH ARG_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE OUTPUT_VARIABLE output)
    cmake_path(GET output PARENT_PATH folder)
    set(inputs "")
    foreach(input IN LISTS ARG_MODEL ARG_CLIPS)
        cmake_path(ABSOLUTE_PATH input NORMALIZE)
        list(APPEND inputs ${input})
    endforeach()
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
        COMMAND ${tool} bake ${inputs} ${ARG_OPTIONS} -o ${output} --depfile ${output}.d
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        DEPENDS ${tool} ${inputs}
        DEPFILE ${output}.d
        COMMENT "Baking ${ARG_OUTPUT}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
