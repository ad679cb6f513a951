/* Reads the MOTION section into a column for each channel. */
#include "bvh/reader.h"

#include "load/numbers.h"

#include <math.h>

typedef struct frame_reading {
    bvh_reader *r;
    size_t room;     /* of each column */
    LIST(float) row; /* the frame so far, since some writers wrap long lines */
    int row_line;    /* on which it starts */
} frame_reading;

static void read_line(frame_reading *work) {
    bvh_reader *r = work->r;
    const size_t length = strcspn(r->next, "\r\n");
    if (!work->row.count) work->row_line = r->line;
    LIST_RESERVE(r->ld, work->row, length / 2 + 1);
    const char line_end = r->next[length];
    r->next[length] = '\0';
    char *wrong = (char *)read_floats(r->next, work->row.items, &work->row.count);
    r->next[length] = line_end;
    /* A file may be cut within its last number, as in "-" or "1e". */
    if (wrong && wrong + quoted_length(wrong) != r->text.end) {
        r->next = wrong;
        fail_expecting(r, "a number of a frame");
    }
    r->next += length;
    load_progress(r->ld, (size_t)(r->next - r->text.start), (size_t)(r->text.end - r->text.start));
    load_tick(r->ld, length);
}

static void add_frame(frame_reading *work) {
    bvh_reader *r = work->r;
    for (size_t i = 0; i < r->channels.count; i++) {
        const bvh_channel *channel = &r->channels.items[i];
        float value = work->row.items[i];
        if (isnan(value)) {
            load_warn(r->ld, SKEL_WARNING_VALUE, (place){r->path, work->row_line},
                      "a frame has a number that is not finite; its channel keeps the value before");
            value = r->frame_count ? channel->values[r->frame_count - 1] : (float)(channel->kind == VALUE_SCALE);
        }
        channel->values[r->frame_count] = value;
    }
    r->frame_count++;
    work->row.count = 0;
}

static void read_rows(bvh_reader *r) {
    /* A frame takes at least a line, and two characters for each number. */
    const size_t width = r->channels.count, lines = 1 + (size_t)count_line_ends(r->next, r->text.end);
    const size_t most = 1 + (size_t)(r->text.end - r->next) / (2 * width);
    frame_reading work = {.r = r, .room = lines < most ? lines : most};
    FOR_LIST (bvh_channel, channel, r->channels) channel->values = NEW_RAW(r->ld, float, work.room);

    for (skip_space(r); *r->next; skip_space(r)) {
        const size_t before = work.row.count;
        read_line(&work);
        if (work.row.count == width) add_frame(&work);
        if (work.row.count > width)
            load_fail(r->ld, SKEL_ERROR_DATA, (place){r->path, work.row_line},
                      "the frame has %zu numbers, but the joints list %zu channels", before ? before : work.row.count,
                      width);
    }
    if (work.row.count)
        load_warn(r->ld, SKEL_WARNING_VALUE, (place){r->path, work.row_line},
                  "the last frame is cut short, with %zu of its %zu numbers; it is left out", work.row.count, width);
    FOR_LIST (bvh_channel, channel, r->channels)
        channel->values = load_resize(r->ld, channel->values, work.room, r->frame_count, sizeof(float));
    LIST_RELEASE(r->ld, work.row);
}

void read_frames(bvh_reader *r) {
    skip_space(r);
    if (!*r->next) {
        load_warn(r->ld, SKEL_WARNING_VALUE, place_here(r), "the file ends before its frames, so it has no clip");
        return;
    }
    const place count_place = place_here(r);
    if (!take_words(r, "frames :")) fail_expecting(r, "Frames:");
    const double stated = take_number(r, "the number of frames");
    if (!take_words(r, "frame time :")) fail_expecting(r, "Frame Time:");
    r->frame_time = take_number(r, "the seconds that a frame takes");
    const place time_place = place_here(r);
    if (!r->channels.count) return;

    read_rows(r);
    if (stated != (double)r->frame_count)
        load_warn(r->ld, SKEL_WARNING_VALUE, count_place, "\"Frames:\" says %.0f, but there are %zu; those count",
                  stated, r->frame_count);
    if (r->frame_count > 1 && !(r->frame_time > 0 && r->frame_time * (double)r->frame_count < LATEST_TIME))
        load_fail(r->ld, SKEL_ERROR_DATA, time_place,
                  "\"Frame Time:\" is %g, but must be above 0, and keep the clip within 10^9 seconds", r->frame_time);
}
