# WebAssembly with Debian's Emscripten. Tests run under Node, and see the real file system.
include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_CROSSCOMPILING_EMULATOR node)

# With the module inside its script, this old Emscripten does not mistake a current Node for a browser.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sSINGLE_FILE -sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME")
