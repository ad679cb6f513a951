if(NOT TARGET skel-bench)
    return()
endif()

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_library(test_wrong_peer MODULE wrong_peer.c)
target_link_libraries(test_wrong_peer PRIVATE skel_bench_peer)

skel_add_test(bench SOURCES bench_test.c LIBRARIES test_shell PkgConfig::JANSSON)
add_dependencies(test_bench skel-bench test_wrong_peer)
target_compile_definitions(test_bench PRIVATE WRONG_PEER="$<TARGET_FILE:test_wrong_peer>")
