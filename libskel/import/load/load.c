/* Failure, warnings and progress. */
#include "load/load.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { WARNINGS_PER_KIND = 8, LONGEST_WARNING = 512, LONGEST_LOST_NAME = 100, WORK_PER_REPORT = 1 << 18 };

typedef struct warning_kind {
    struct warning_kind *next;
    const char *format;
    skel_warning kept[WARNINGS_PER_KIND];
    int count;
} warning_kind;

void load_begin(load *ld, const char *path, const skel_import_options *options) {
    *ld = (load){.path = path};
    ld->innermost = ld->current = &ld->lasting;
    if (options) ld->options = *options;
    if (!ld->options.memory_limit) ld->options.memory_limit = (size_t)1 << 31;
}

void load_end(load *ld) {
    load_run_deferred(ld);
    for (warning_kind *kind = ld->warnings; kind; kind = kind->next)
        for (int i = 0; i < kind->count; i++) ld->options.warn(ld->options.user, &kind->kept[i]);
    load_free_all(ld);
}

bool load_try(load *ld, void (*work)(void *argument), void *argument) {
    jmp_buf escape, *outer = ld->escape;
    arena *const current = ld->current;
    ld->escape = &escape;
    if (setjmp(escape) == 0) work(argument);
    ld->current = current;
    ld->escape = outer;
    return ld->error.code == SKEL_ERROR_NONE;
}

void load_fail_again(load *ld) {
    longjmp(*ld->escape, 1);
}

void load_fail(load *ld, skel_error_code code, place where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error(&ld->error, code, where.file, where.line, format, arguments);
    va_end(arguments);
    load_fail_again(ld);
}

bool load_if_sound(load *ld, void (*work)(void *argument), void *argument) {
    if (load_try(ld, work, argument)) return true;
    const skel_error_code code = ld->error.code;
    if (code != SKEL_ERROR_FILE && code != SKEL_ERROR_FORMAT && code != SKEL_ERROR_DATA) load_fail_again(ld);
    ld->error = (skel_error){0};
    return false;
}

void load_fail_with(load *ld, const char *path, const skel_error *error) {
    const char *cause = error->code == SKEL_ERROR_MEMORY ? "out of memory" : error->message + strlen("error: ");
    load_fail(ld, error->code, (place){path, 0}, "%s", cause);
}

static warning_kind *kind_of(load *ld, const char *format) {
    warning_kind **kind = &ld->warnings;
    while (*kind && (*kind)->format != format) kind = &(*kind)->next;
    if (!*kind) {
        *kind = NEW(ld, warning_kind, 1);
        (*kind)->format = format;
    }
    return *kind;
}

VA_PRINTF_LIKE(4)
static void keep_warning(load *ld, skel_warning_code code, place where, const char *format, va_list arguments) {
    warning_kind *kind = kind_of(ld, format);
    /* What a conversion loses is no fault to be looked up, so one example will do. */
    if (kind->count == (code == SKEL_WARNING_LOST ? 1 : WARNINGS_PER_KIND)) {
        kind->kept[kind->count - 1].count++;
        return;
    }
    char text[LONGEST_WARNING];
    format_into(text, sizeof text, format, arguments);
    without_controls(text);
    for (int i = 0; i < kind->count; i++)
        if (kind->kept[i].line == where.line && strcmp(kind->kept[i].message, text) == 0) return;
    kind->kept[kind->count] = (skel_warning){code, without_controls(load_string(ld, where.file, strlen(where.file))),
                                             where.line, load_string(ld, text, strlen(text)), 1};
    kind->count++;
}

void load_warn(load *ld, skel_warning_code code, place where, const char *format, ...) {
    if (!ld->options.warn || ld->is_rereading) return;
    arena *const current = ld->current;
    ld->current = &ld->lasting;
    va_list arguments;
    va_start(arguments, format);
    keep_warning(ld, code, where, format, arguments);
    va_end(arguments);
    ld->current = current;
}

static PRINTF_LIKE(3) void format_text(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_into(text, size, format, arguments);
    va_end(arguments);
}

static void list_loss(load *ld, place where, const char *what, const char *name) {
    warning_kind *kind = kind_of(ld, what);
    skel_warning *list = kind->kept;
    char quoted[LONGEST_LOST_NAME];
    format_text(quoted, sizeof quoted, "\"%s\"", name);
    without_controls(quoted);
    if (!kind->count) {
        *list = (skel_warning){SKEL_WARNING_LOST, without_controls(load_string(ld, where.file, strlen(where.file))),
                               where.line, load_format(ld, "%s are lost: %s", what, quoted), 1};
        kind->count = 1;
    } else if (!strstr(list->message, quoted)) {
        if (strlen(list->message) + sizeof quoted < LONGEST_WARNING)
            list->message = load_format(ld, "%s, %s", list->message, quoted);
        else
            list->count++;
    }
}

void load_lose(load *ld, place where, const char *what, const char *name) {
    if (!ld->is_conversion || !ld->options.warn) return;
    arena *const current = ld->current;
    ld->current = &ld->lasting;
    list_loss(ld, where, what, name);
    ld->current = current;
}

static void report(load *ld) {
    ld->work_since_report = 0;
    if (ld->options.progress && !ld->options.progress(ld->options.user, ld->progress))
        load_fail(ld, SKEL_ERROR_CANCELLED, (place){ld->path, 0}, "the load was cancelled");
}

void load_stage(load *ld, float end) {
    ld->progress = ld->stage_start = ld->stage_end;
    ld->stage_end = end;
    report(ld);
}

void load_progress(load *ld, size_t done, size_t total) {
    if (ld->is_rereading) return;
    float fraction = done < total ? (float)done / (float)total : 1;
    float progress = ld->stage_start + fraction * (ld->stage_end - ld->stage_start);
    if (progress > ld->progress) ld->progress = progress < ld->stage_end ? progress : ld->stage_end;
}

void load_tick(load *ld, size_t work) {
    ld->work_since_report += work;
    if (ld->work_since_report >= WORK_PER_REPORT) report(ld);
}
