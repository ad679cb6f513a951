pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

find_package(Threads REQUIRED)

add_subdirectory(support)

# skel_add_test(NAME SOURCES file... [LIBRARIES target...]) builds one cmocka program and registers it with CTest.
function(skel_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${ARG_SOURCES})
    target_link_libraries(test_${name} PRIVATE test_support ${ARG_LIBRARIES})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(runtime)
add_subdirectory(import)
add_subdirectory(gl)
add_subdirectory(tools)
add_subdirectory(bench)
add_subdirectory(examples)
