find_package(LibXml2 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(SIMDJSON REQUIRED IMPORTED_TARGET GLOBAL simdjson)
find_package(meshoptimizer REQUIRED)

# The private headers, which a few tests need as well.
add_library(skel_import_private INTERFACE)
target_include_directories(skel_import_private INTERFACE .)
target_link_libraries(skel_import_private INTERFACE skel_runtime_private)

file(GLOB sources CONFIGURE_DEPENDS *.c load/*.c document/*.c evaluate/*.c edit/*.c repair/*.c
    collada/*.c bake/*.c codec/*.c baked/*.c builder/*.c
    options/*.c recipe/*.c gltf/*.c gltf/json/*.c gltf/read/*.c gltf/vrm/*.c gltf/write/*.c fbx/*.c bvh/*.c)

# Named, so that a program in C can link the static library.
set(cxx_library ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_library INCLUDE REGEX "c\\+\\+$")
set(SKEL_CXX_LIBRARY ${cxx_library} PARENT_SCOPE)

add_library(skel_import ${sources} gltf/json/parser.cpp)
set_target_properties(skel_import PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
add_library(skel::import ALIAS skel_import)
target_compile_definitions(skel_import PRIVATE _XOPEN_SOURCE=700)
set(dependencies LibXml2::LibXml2 PkgConfig::LIBZIP PkgConfig::JANSSON PkgConfig::SIMDJSON PkgConfig::LIBDEFLATE
    meshoptimizer::meshoptimizer Threads::Threads)

if(SKEL_WITH_DRACO)
    pkg_check_modules(DRACO IMPORTED_TARGET GLOBAL draco)
    if(NOT DRACO_FOUND)
        message(FATAL_ERROR "Draco was not found. Install it, or leave it out with -DSKEL_WITH_DRACO=OFF.")
    endif()
    target_sources(skel_import PRIVATE gltf/draco/decoder.cpp)
    target_compile_definitions(skel_import PRIVATE SKEL_WITH_DRACO)
    list(APPEND dependencies PkgConfig::DRACO)
endif()
target_link_libraries(skel_import PUBLIC skel::runtime PRIVATE $<BUILD_INTERFACE:skel_import_private> ${dependencies} ${cxx_library})
target_link_libraries(skel_import_private INTERFACE ${dependencies})

include(${PROJECT_SOURCE_DIR}/cmake/HideSymbols.cmake)
skel_hide_symbols(skel_import)
