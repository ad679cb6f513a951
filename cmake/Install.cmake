# What `cmake --install` and CPack deliver. An installation can be moved: it holds no absolute path to itself.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/skel)
set(shader_folder ${CMAKE_INSTALL_DATADIR}/skel/shaders)

# Installs skel::COMPONENT with its CMake and pkg-config files. `uses` lists the pkg-config modules that it links.
function(skel_install_library component pc_name description requires uses libraries)
    set_target_properties(skel_${component} PROPERTIES
        EXPORT_NAME ${component}
        VERSION ${PROJECT_VERSION}
        SOVERSION ${SKEL_BINARY_VERSION}
        INSTALL_RPATH ${origin})
    install(TARGETS skel_${component} EXPORT skel-${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT skel-${component} NAMESPACE skel:: DESTINATION ${package_folder})

    if(BUILD_SHARED_LIBS)
        set(private_requires ${uses})
    else()
        string(APPEND requires " ${uses}")
    endif()
    file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
    cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
    cmake_path(APPEND pc_shaderdir "\${prefix}" ${shader_folder})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/skel.pc.in ${pc_name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
skel_install_library(runtime skel "Skeletal animation for games" "" "" -lm)
if(SKEL_BUILD_IMPORT)
    set(import_libraries "-pthread -lmeshoptimizer") # which has no pkg-config file
    if(SKEL_WITH_DRACO)
        string(APPEND import_libraries " -ldraco")
    endif()
    string(APPEND import_libraries " -l${SKEL_CXX_LIBRARY}")
    skel_install_library(import skel-import "Reads and bakes models for libskel" skel
                         "libxml-2.0 libzip jansson simdjson libdeflate" "${import_libraries}")
endif()
if(SKEL_BUILD_GL)
    skel_install_library(gl skel-gl "Draws libskel's models with OpenGL" skel epoxy "")
endif()
if(SKEL_BUILD_TOOLS)
    if(BUILD_SHARED_LIBS)
        file(RELATIVE_PATH libraries_from_tool ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
        set_target_properties(skel PROPERTIES INSTALL_RPATH ${origin}/${libraries_from_tool})
    endif()
    install(TARGETS skel EXPORT skel-tool)
    install(FILES tools/skel/skel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(EXPORT skel-tool NAMESPACE skel:: DESTINATION ${package_folder})
endif()

install(DIRECTORY libskel/include/skel TYPE INCLUDE)
install(DIRECTORY shaders/ DESTINATION ${shader_folder})
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)

configure_package_config_file(cmake/skelConfig.cmake.in skelConfig.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS shader_folder)
write_basic_package_version_file(skelConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/Bake.cmake ${PROJECT_BINARY_DIR}/skelConfig.cmake ${PROJECT_BINARY_DIR}/skelConfigVersion.cmake
        DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_CONTACT "The libskel authors" CACHE STRING "The maintainer that the .deb names")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    if(SKEL_BUILD_TOOLS)
        # These are opened at run time, so dpkg-shlibdeps does not see them.
        set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libgles2")
        set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgl1-mesa-dri, fonts-dejavu-core")
    endif()
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS
        "libxml2-dev, libzip-dev, libjansson-dev, libsimdjson-dev, libdeflate-dev, libdraco-dev, libmeshoptimizer-dev, libepoxy-dev")
    include(CPack)
endif()
