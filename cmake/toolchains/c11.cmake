# The host, taken for a system that has ISO C11 and nothing else. CC names the compiler.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_STANDARD_LIBRARIES_INIT -lm)
set(SKEL_PLAIN_WIDE ON CACHE BOOL "")
