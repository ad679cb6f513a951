find_package(LibXml2 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# The private headers, which a few tests need as well.
add_library(skel_import_private INTERFACE)
target_include_directories(skel_import_private INTERFACE .)
target_link_libraries(skel_import_private INTERFACE skel_runtime_private)

file(GLOB sources CONFIGURE_DEPENDS *.c load/*.c document/*.c collada/*.c bake/*.c baked/*.c
    options/*.c recipe/*.c gltf/read/*.c gltf/write/*.c fbx/*.c bvh/*.c)
add_library(skel_import ${sources})
add_library(skel::import ALIAS skel_import)
target_compile_definitions(skel_import PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(skel_import
    PUBLIC skel::runtime
    PRIVATE $<BUILD_INTERFACE:skel_import_private> LibXml2::LibXml2 PkgConfig::LIBZIP PkgConfig::JANSSON
        PkgConfig::LIBDEFLATE Threads::Threads)

include(${PROJECT_SOURCE_DIR}/cmake/HideSymbols.cmake)
skel_hide_symbols(skel_import)
