option(SKEL_PLAIN_WIDE "Build the kernels as plain C11, without vector instructions" OFF)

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

file(GLOB sources CONFIGURE_DEPENDS asset/*.c asset/version1/*.c clip/*.c pose/*.c graph/*.c player/*.c modifiers/*.c retarget/*.c mesh/*.c)
add_library(skel_runtime ${sources} kernels/isa.c version.c)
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

# Compiles the one source of the kernels for an instruction set, given its public name and the flags that enable it.
function(skel_add_kernels isa name)
    add_library(skel_kernels_${isa} OBJECT kernels/kernels.c)
    target_link_libraries(skel_kernels_${isa} PRIVATE skel_runtime_private)
    target_compile_definitions(skel_kernels_${isa} PRIVATE KERNEL_ISA=${isa} KERNEL_NAME="${name}")
    target_compile_options(skel_kernels_${isa} PRIVATE ${ARGN} $<$<BOOL:${SKEL_GNU_LIKE}>:-ffp-contract=fast>)
    target_sources(skel_runtime PRIVATE $<TARGET_OBJECTS:skel_kernels_${isa}>)
endfunction()

# The compiler is asked, since with Visual Studio and Xcode CMAKE_SYSTEM_PROCESSOR is the host's.
include(CheckCSourceCompiles)
check_c_source_compiles([[
    #if !(defined(__x86_64__) || defined(_M_X64)) || defined(_M_ARM64EC)
    #error
    #endif
    int main(void) { return 0; }]] SKEL_IS_X86_64)

if(SKEL_PLAIN_WIDE)
    skel_add_kernels(baseline baseline -DSKEL_PLAIN_WIDE)
elseif(EMSCRIPTEN)
    skel_add_kernels(baseline baseline -msimd128)
elseif(SKEL_IS_X86_64 AND (SKEL_GNU_LIKE OR MSVC))
    # kernels/processor.h checks for all that these flags allow.
    if(MSVC)
        set(sse41_flags $<$<C_COMPILER_ID:Clang,IntelLLVM>:-msse4.1>)
        set(avx2_flags /arch:AVX2)
        set(avx512_flags /arch:AVX512)
    else()
        set(sse41_flags -msse4.1)
        set(avx2_flags -mavx2 -mfma -mbmi2 -mpopcnt)
        # On Windows, GCC aligns the stack to only 16 bytes, yet spills wider vectors with moves that fault unless they
        # are aligned (its bug 54412). The assembler, from binutils 2.38, can encode each as the unaligned move.
        if((WIN32 OR CYGWIN) AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
            list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
        endif()
        set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
    endif()
    target_compile_definitions(skel_runtime PRIVATE SKEL_X86_KERNELS)
    skel_add_kernels(sse2 baseline)
    skel_add_kernels(baseline baseline -DSKEL_X86_KERNELS ${sse41_flags})
    skel_add_kernels(avx2 avx2 -DSKEL_X86_KERNELS ${avx2_flags})
    skel_add_kernels(avx512 avx512 -DSKEL_X86_KERNELS ${avx512_flags})
else()
    skel_add_kernels(baseline baseline)
endif()

# These work on a few numbers at a time. Packed into registers, what has just been stored piecemeal cannot be forwarded
# to its reader, which costs a step of the graph over a tenth.
if(SKEL_GNU_LIKE)
    file(GLOB scalar_sources CONFIGURE_DEPENDS graph/*.c modifiers/*.c)
    set_source_files_properties(${scalar_sources} player/layers.c player/update.c
        PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
endif()
