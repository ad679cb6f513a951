add_library(test_support STATIC check.c dae.c joints.c posed.c rigs.c)
target_include_directories(test_support PUBLIC ..)
target_compile_definitions(test_support PUBLIC FIXTURES="${PROJECT_SOURCE_DIR}/fixtures")
target_link_libraries(test_support PUBLIC skel::import PkgConfig::CMOCKA)
