# 64-bit Windows with Clang as MSVC: its command line, macros and ABI. Wine's headers and import libraries stand in for
# Microsoft's, and tests run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl-14)
set(CMAKE_LINKER lld-link-14)
set(CMAKE_AR llvm-lib-14)
set(CMAKE_RC_COMPILER llvm-rc-14)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# Wine has no stack cookie to link, defines one function that Clang has built in, and must be asked to print as ISO C.
set(wine_headers /usr/include/wine/wine)
set(CMAKE_C_FLAGS_INIT "/imsvc${wine_headers}/msvcrt /imsvc${wine_headers}/windows /D_UCRT /GS- \
/D_InterlockedCompareExchange128=wine_compare_exchange \
/D_CRT_INTERNAL_LOCAL_PRINTF_OPTIONS=_CRT_INTERNAL_PRINTF_STANDARD_ROUNDING")

set(CMAKE_C_STANDARD_LIBRARIES "" CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS_INIT "/manifest:no /nodefaultlib /libpath:/usr/lib/x86_64-linux-gnu/wine/x86_64-windows \
libucrtbase.a libwinecrt0.a libkernel32.a libntdll.a")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT} /entry:DllMainCRTStartup")
