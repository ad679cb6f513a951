/* A cross-built test stays in the folder of its recording. */
#include "support/folder.h"

#if defined(_WIN32)
#include <windows.h>
#endif

int enter_folder(void **state) {
    (void)state;
    return 0;
}

int leave_folder(void **state) {
    (void)state;
    return 0;
}

FILE *open_file(const char *path, bool to_write) {
#if defined(_WIN32)
    wchar_t wide[MAX_PATH];
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, MAX_PATH) ? _wfopen(wide, to_write ? L"wb" : L"rb") : NULL;
#else
    return fopen(path, to_write ? "wb" : "rb");
#endif
}
