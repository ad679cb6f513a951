/* A clip's events, windows, contacts and curves, in the form that a recipe gives them. */
#ifndef SKEL_TOOL_MARKERS_H
#define SKEL_TOOL_MARKERS_H

#include <jansson.h>
#include <skel/clip.h>

/* A moment if `to` is below 0. */
json_t *marker_create(const char *name, double from, double to);
double marker_from(const json_t *marker);
double marker_to(const json_t *marker);

static inline bool marker_is_moment(const json_t *marker) {
    return json_object_get(marker, "at") != NULL;
}

/* A new array of a clip's "events", with its windows, or of its "contacts". */
json_t *markers_of(const skel_clip *clip, const char *key);

/* The place of the one that has the same name and times, to within rounding; or the array's size. */
size_t markers_find(const json_t *markers, const json_t *marker);

/* A change is {"key", "start", "old", "new"}. It lacks "old" to add a marker, and "new" to remove one. Its times count
 * from "start" on the file's timeline, so it still holds once the clip has been trimmed. */
json_t *marker_change(const skel_clip *clip, const char *key, const json_t *old, const json_t *replacement);
void markers_change(json_t *markers, const skel_clip *clip, const json_t *change);

/* Keeps what an entry of "clips" says of the part that begins `shift` seconds later and lasts for `duration`. */
void markers_trim(json_t *entry, double shift, double duration);

#endif
