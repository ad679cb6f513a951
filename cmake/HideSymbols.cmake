# skel_hide_symbols(TARGET) keeps a static library's internal names, such as `bake`, out of the programs that link it.
# Hidden visibility does that only for a shared library, so the objects are joined into one and their names made local.
# C++ leaves groups of sections for the last link to merge by name, which a local name would break, so the groups go.
function(skel_hide_symbols target)
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "STATIC_LIBRARY" OR NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT CMAKE_OBJCOPY
       OR SKEL_SANITIZE OR CMAKE_INTERPROCEDURAL_OPTIMIZATION)
        return()
    endif()
    set(joined ${CMAKE_CURRENT_BINARY_DIR}/${target}.o)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
        COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:${target}> -o ${joined}
        COMMAND ${CMAKE_OBJCOPY} --remove-section=.group --localize-hidden ${joined}
        COMMAND ${CMAKE_COMMAND} -E rm $<TARGET_FILE:${target}>
        COMMAND ${CMAKE_AR} rcs $<TARGET_FILE:${target}> ${joined})
endfunction()
