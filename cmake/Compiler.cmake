# Compiler settings for every target of this project. They do not reach a parent project.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT EMSCRIPTEN)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
elseif(NOT SKEL_PLAIN_WIDE)
    # An engine that has SIMD has these too.
    add_compile_options(-mnontrapping-fptoint -msign-ext -mbulk-memory)
endif()
add_compile_definitions($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>:SKEL_BUILDING_SHARED>)

set(further_warnings -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla
                     $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes> $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
if(MSVC)
    add_compile_options(/utf-8 $<$<BOOL:${SKEL_WARNINGS_AS_ERRORS}>:/WX>)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
    if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
        # Enumerations are signed here, and __forceinline is the dialect's own.
        add_compile_options(/W4 ${further_warnings} -Wno-sign-conversion -Wno-language-extension-token
                            /clang:-fno-math-errno)
    endif()
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    set(SKEL_GNU_LIKE ON)
    add_compile_options(-Wall -Wextra ${further_warnings})
    # Baking must decide the same on every processor, so only the kernels may fuse a multiply and an add.
    add_compile_options(-ffp-contract=off -fno-math-errno)
    if(SKEL_WARNINGS_AS_ERRORS)
        add_compile_options(-Werror)
    endif()
    if(SKEL_SANITIZE)
        add_compile_options(-fsanitize=${SKEL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        add_link_options(-fsanitize=${SKEL_SANITIZE})
        add_compile_definitions(SKEL_SANITIZED)
    endif()
    if(SKEL_BUILD_FUZZERS)
        add_compile_options(-fsanitize=fuzzer-no-link)
    endif()
endif()

# A broken calling contract asserts, in optimised builds too. The checks are per call, never per joint.
if(PROJECT_IS_TOP_LEVEL)
    string(REGEX REPLACE "[-/]DNDEBUG" "" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
endif()
