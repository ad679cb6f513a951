# Run it as: import_fuzzer -dict=tests/fuzz/collada.dict -max_len=20000 FOLDER_OF_SMALL_FILES
add_executable(import_fuzzer import_fuzzer.c xml_mutator.c)
target_compile_definitions(import_fuzzer PRIVATE _GNU_SOURCE)
target_link_libraries(import_fuzzer PRIVATE skel::import)
target_link_options(import_fuzzer PRIVATE -fsanitize=fuzzer)

# The fuzzer's own code is not worth covering, and tracing it would take most of the time.
target_compile_options(import_fuzzer PRIVATE -fno-sanitize=fuzzer-no-link)

# Run it as: skel_fuzzer FOLDER_OF_SMALL_SKEL_FILES
add_executable(skel_fuzzer skel_fuzzer.c ../support/exercise.c)
target_include_directories(skel_fuzzer PRIVATE ..)
target_link_libraries(skel_fuzzer PRIVATE skel::import skel_runtime_private)
target_link_options(skel_fuzzer PRIVATE -fsanitize=fuzzer)
target_compile_options(skel_fuzzer PRIVATE -fno-sanitize=fuzzer-no-link)
