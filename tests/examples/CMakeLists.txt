skel_add_test(examples SOURCES examples_test.c ../tools/picture.c LIBRARIES test_shell PkgConfig::SDL)
target_compile_definitions(test_examples PRIVATE MODELS="${PROJECT_BINARY_DIR}/examples")
add_dependencies(test_examples example-engine example-game example-matching example-player)
