option(SKEL_PLAIN_WIDE "Build the kernels as plain C11, without vector extensions" OFF)

# Only cglm's inline functions are used, so there is nothing of it to link.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h PATHS /usr/local/include /usr/include CMAKE_FIND_ROOT_PATH_BOTH REQUIRED)
set(cglm_folder ${CGLM_INCLUDE_DIR})
if(CMAKE_CROSSCOMPILING)
    # The host's copy serves any target, but the headers beside it do not.
    set(cglm_folder ${CMAKE_CURRENT_BINARY_DIR}/include)
    file(COPY ${CGLM_INCLUDE_DIR}/cglm DESTINATION ${cglm_folder})
endif()

# The private headers, which the other two libraries share.
add_library(skel_runtime_private INTERFACE)
target_include_directories(skel_runtime_private INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ../common ../include)
target_include_directories(skel_runtime_private SYSTEM INTERFACE ${cglm_folder})

file(GLOB sources CONFIGURE_DEPENDS asset/*.c clip/*.c pose/*.c graph/*.c player/*.c modifiers/*.c retarget/*.c mesh/*.c)
add_library(skel_runtime ${sources} kernels/isa.c)
add_library(skel::runtime ALIAS skel_runtime)
target_include_directories(skel_runtime PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/libskel/include>)
target_link_libraries(skel_runtime PRIVATE $<BUILD_INTERFACE:skel_runtime_private> PUBLIC $<$<BOOL:${UNIX}>:m>)

if(WIN32)
    target_sources(skel_runtime PRIVATE asset/files/windows.c)
elseif(UNIX AND NOT EMSCRIPTEN)
    target_sources(skel_runtime PRIVATE asset/files/posix.c)
    set_source_files_properties(asset/files/posix.c PROPERTIES COMPILE_DEFINITIONS _DEFAULT_SOURCE)
else()
    target_sources(skel_runtime PRIVATE asset/files/standard.c)
endif()

# Compiles the one source of the kernels for an instruction set, given the flags that enable it.
function(skel_add_kernels isa)
    add_library(skel_kernels_${isa} OBJECT kernels/kernels.c)
    target_link_libraries(skel_kernels_${isa} PRIVATE skel_runtime_private)
    target_compile_definitions(skel_kernels_${isa} PRIVATE KERNEL_ISA=${isa} $<$<BOOL:${SKEL_PLAIN_WIDE}>:SKEL_PLAIN_WIDE>)
    target_compile_options(skel_kernels_${isa} PRIVATE ${ARGN} $<$<BOOL:${SKEL_GNU_LIKE}>:-ffp-contract=fast>)
    target_sources(skel_runtime PRIVATE $<TARGET_OBJECTS:skel_kernels_${isa}>)
endfunction()

if(EMSCRIPTEN AND NOT SKEL_PLAIN_WIDE)
    skel_add_kernels(baseline -msimd128)
else()
    skel_add_kernels(baseline)
endif()

# Clang has only the plain form where it stands in for MSVC.
if(SKEL_GNU_LIKE AND NOT CMAKE_C_SIMULATE_ID STREQUAL "MSVC" AND NOT SKEL_PLAIN_WIDE AND CMAKE_SIZEOF_VOID_P EQUAL 8
   AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # isa.c checks the processor for these same features.
    set(avx2_flags -mavx2 -mfma -mbmi2 -mpopcnt)
    # On Windows, GCC aligns the stack to only 16 bytes, yet spills wider vectors with moves that fault unless they are
    # aligned (its bug 54412). The assembler, from binutils 2.38, can encode each as the unaligned move.
    if((WIN32 OR CYGWIN) AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
    endif()
    skel_add_kernels(avx2 ${avx2_flags})
    skel_add_kernels(avx512 ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
    target_compile_definitions(skel_runtime PRIVATE SKEL_X86_KERNELS)
endif()

# These work on a few numbers at a time. Packed into registers, what has just been stored piecemeal cannot be forwarded
# to its reader, which costs IK a tenth and a step of the graph more.
if(SKEL_GNU_LIKE)
    file(GLOB scalar_sources CONFIGURE_DEPENDS graph/*.c)
    set_source_files_properties(${scalar_sources} player/layers.c player/update.c modifiers/ik.c
        PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
endif()
