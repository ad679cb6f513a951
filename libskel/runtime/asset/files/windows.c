#include "asset/files/file.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { LONGEST_PATH = 4096, LONGEST_CAUSE = 256 };

static bool fail_with_last_error(const char *path, skel_error *error) {
    wchar_t wide[LONGEST_CAUSE];
    char cause[3 * LONGEST_CAUSE] = "";
    DWORD length =
        FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                       GetLastError(), 0, wide, LONGEST_CAUSE, NULL);
    while (length > 0 && (wide[length - 1] <= L' ' || wide[length - 1] == L'.')) length--;
    WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, cause, sizeof cause - 1, NULL, NULL);
    return fail_to_open(path, cause, error);
}

/* The narrow functions would read the path in the user's code page. Backup semantics let a folder open, so that it can
 * be refused as one. */
static HANDLE open_file(const char *path) {
    wchar_t wide[LONGEST_PATH];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LONGEST_PATH)) return INVALID_HANDLE_VALUE;
    return CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static bool find_size(HANDLE file, const char *path, size_t *size, skel_error *error) {
    BY_HANDLE_FILE_INFORMATION status;
    if (file == INVALID_HANDLE_VALUE) return fail_with_last_error(path, error);
    if (GetFileType(file) != FILE_TYPE_DISK) return fail_to_open(path, NOT_A_REGULAR_FILE, error);
    if (!GetFileInformationByHandle(file, &status)) return fail_with_last_error(path, error);
    if (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) return fail_to_open(path, NOT_A_REGULAR_FILE, error);
    return accept_size((int64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow, path, size, error);
}

static const void *view_file(HANDLE file, size_t size, const char *path, skel_error *error) {
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    const void *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
    if (!bytes) fail_with_last_error(path, error);
    if (mapping) CloseHandle(mapping);
    return bytes;
}

const void *skel_map_file(const char *path, const skel_allocator *allocator, size_t *size, skel_error *error) {
    (void)allocator;
    HANDLE file = open_file(path);
    const void *bytes = find_size(file, path, size, error) ? view_file(file, *size, path, error) : NULL;
    if (file != INVALID_HANDLE_VALUE) CloseHandle(file);
    return bytes;
}

void skel_unmap_file(const void *bytes, size_t size, const skel_allocator *allocator) {
    (void)size, (void)allocator;
    UnmapViewOfFile(bytes);
}
