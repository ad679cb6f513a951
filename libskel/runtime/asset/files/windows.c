#include "asset/files/file.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { LONGEST_PATH = 4096, LONGEST_CAUSE = 256 };

static bool fail_with_last_error(const system_file *file) {
    wchar_t wide[LONGEST_CAUSE];
    char cause[3 * LONGEST_CAUSE] = "";
    DWORD length =
        FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                       GetLastError(), 0, wide, LONGEST_CAUSE, NULL);
    while (length > 0 && (wide[length - 1] <= L' ' || wide[length - 1] == L'.')) length--;
    WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, cause, sizeof cause - 1, NULL, NULL);
    return fail_to_open(file, cause);
}

/* The narrow functions would read the path in the user's code page. Backup semantics let a folder open, so that it can
 * be refused as one. */
static HANDLE open_file(const char *path) {
    wchar_t wide[LONGEST_PATH];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LONGEST_PATH)) return INVALID_HANDLE_VALUE;
    return CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

bool skel_file_open(system_file *file) {
    BY_HANDLE_FILE_INFORMATION status;
    file->handle = open_file(file->path);
    if (file->handle == INVALID_HANDLE_VALUE) return fail_with_last_error(file);
    if (GetFileType(file->handle) != FILE_TYPE_DISK) return fail_to_open(file, NOT_A_REGULAR_FILE);
    if (!GetFileInformationByHandle(file->handle, &status)) return fail_with_last_error(file);
    if (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) return fail_to_open(file, NOT_A_REGULAR_FILE);
    return accept_size(file, (int64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow);
}

void skel_file_close(system_file *file) {
    if (file->handle != INVALID_HANDLE_VALUE) CloseHandle(file->handle);
}

bool skel_file_read(system_file *file, void *bytes) {
    DWORD count = 0;
    if (!ReadFile(file->handle, bytes, (DWORD)file->size, &count, NULL)) return fail_with_last_error(file);
    return count == file->size || fail_to_open(file, ENDS_EARLY);
}

const void *skel_file_map(system_file *file) {
    HANDLE mapping = CreateFileMappingW(file->handle, NULL, PAGE_READONLY, 0, 0, NULL);
    const void *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, file->size) : NULL;
    if (mapping) CloseHandle(mapping);
    return bytes;
}

void skel_file_unmap(const void *bytes, size_t size) {
    (void)size;
    UnmapViewOfFile(bytes);
}
