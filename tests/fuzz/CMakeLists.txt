# CONTRIBUTING.md says how to run these.
function(skel_add_import_fuzzer name mutator)
    add_executable(${name} import_fuzzer.c ${mutator})
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
    target_link_libraries(${name} PRIVATE skel::import ${ARGN})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)

    # The fuzzer's own code is not worth covering, and tracing it would take most of the time.
    target_compile_options(${name} PRIVATE -fno-sanitize=fuzzer-no-link)
endfunction()

skel_add_import_fuzzer(import_fuzzer xml_mutator.c)
skel_add_import_fuzzer(gltf_fuzzer gltf_mutator.c PkgConfig::JANSSON)
skel_add_import_fuzzer(bvh_fuzzer line_mutator.c)

pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
skel_add_import_fuzzer(fbx_fuzzer "line_mutator.c;../support/fbx_binary.c" PkgConfig::LIBDEFLATE)
target_include_directories(fbx_fuzzer PRIVATE ..)
target_compile_definitions(fbx_fuzzer PRIVATE MUTATES_FBX)

add_executable(skel_fuzzer skel_fuzzer.c ../support/exercise.c)
target_include_directories(skel_fuzzer PRIVATE ..)
target_link_libraries(skel_fuzzer PRIVATE skel::import skel_runtime_private)
target_link_options(skel_fuzzer PRIVATE -fsanitize=fuzzer)
target_compile_options(skel_fuzzer PRIVATE -fno-sanitize=fuzzer-no-link)
