find_package(Threads REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)

foreach(name animation baked clip_files codec controllers geometry gltf gltf_files materials nodes pairing refusals
        text timeline)
    skel_add_test(${name} SOURCES ${name}_test.c)
endforeach()

skel_add_test(callbacks SOURCES callbacks_test.c LIBRARIES Threads::Threads)
skel_add_test(links SOURCES links_test.c LIBRARIES PkgConfig::LIBZIP)
target_compile_definitions(test_links PRIVATE _XOPEN_SOURCE=700)

skel_add_test(triangulate SOURCES triangulate_test.c $<TARGET_OBJECTS:skel_import> LIBRARIES skel_import_private)
skel_add_test(bake_options SOURCES bake_options_test.c)
skel_add_test(tolerance SOURCES tolerance_test.c)
skel_add_test(builder SOURCES builder_test.c)

foreach(name convert convert_labels convert_looks many_files)
    skel_add_test(${name} SOURCES ${name}_test.c ../support/converted.c LIBRARIES PkgConfig::JANSSON)
endforeach()

pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
add_library(test_fbx_support STATIC ../support/fbx.c ../support/fbx_binary.c)
target_link_libraries(test_fbx_support PUBLIC test_support PRIVATE PkgConfig::LIBDEFLATE)
foreach(name fbx_animation fbx_meshes fbx_nodes)
    skel_add_test(${name} SOURCES ${name}_test.c LIBRARIES test_fbx_support)
endforeach()
skel_add_test(fbx_files SOURCES fbx_files_test.c ../support/converted.c LIBRARIES test_fbx_support PkgConfig::JANSSON)
skel_add_test(bvh SOURCES bvh_test.c)
skel_add_test(manners SOURCES manners_test.c LIBRARIES test_fbx_support)
foreach(name gltf_extensions gltf_pointer vrm)
    skel_add_test(${name} SOURCES ${name}_test.c ../support/converted.c LIBRARIES PkgConfig::JANSSON)
endforeach()

find_package(meshoptimizer REQUIRED)
skel_add_test(gltf_compression SOURCES gltf_compression_test.c LIBRARIES meshoptimizer::meshoptimizer)
target_compile_definitions(test_gltf_compression PRIVATE $<$<BOOL:${SKEL_WITH_DRACO}>:SKEL_WITH_DRACO>)
skel_add_test(zipped SOURCES zipped_test.c LIBRARIES test_fbx_support PkgConfig::LIBZIP)

foreach(name contacts mirror recipe recipe_graph)
    skel_add_test(${name} SOURCES ${name}_test.c strider.c ../support/converted.c LIBRARIES PkgConfig::JANSSON)
endforeach()
skel_add_test(notes SOURCES notes_test.c strider.c ../support/converted.c ../support/exercise.c
    LIBRARIES PkgConfig::JANSSON skel_runtime_private)
skel_add_test(edits SOURCES edits_test.c person.c strider.c ../support/converted.c LIBRARIES PkgConfig::JANSSON)
skel_add_test(bodies SOURCES bodies_test.c person.c strider.c ../support/converted.c LIBRARIES PkgConfig::JANSSON)
