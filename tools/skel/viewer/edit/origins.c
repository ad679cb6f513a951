#include "origins.h"

#include "base/text.h"
#include "lists.h"

#include <stdlib.h>

origins origins_copy(const skel_origins *told) {
    origins self = {told->recipe ? json_loads(told->recipe, JSON_DECODE_INT_AS_REAL, NULL) : NULL,
                    text_format("%s", told->model), NEW(skel_clip_origin, told->clip_count), told->clip_count};
    for (int i = 0; i < self.count; i++) {
        self.clips[i] = told->clips[i];
        self.clips[i].file = text_format("%s", told->clips[i].file);
        self.clips[i].take = text_format("%s", told->clips[i].take);
    }
    return self;
}

origins origins_of_baked(const skel_asset *asset, const char *path) {
    const int count = skel_asset_clip_count(asset);
    skel_clip_origin *clips = NEW(skel_clip_origin, count);
    for (int i = 0; i < count; i++) {
        const skel_clip *clip = skel_asset_clip(asset, i);
        const double start = skel_clip_start(clip), end = start + skel_clip_duration(clip);
        clips[i] = (skel_clip_origin){path, skel_clip_name(clip), start, end, SKEL_NONE, SKEL_NONE};
    }
    const origins self = origins_copy(&(skel_origins){NULL, path, clips, count});
    free(clips);
    return self;
}

void origins_free(origins *self) {
    for (int i = 0; i < self->count; i++) {
        free((char *)self->clips[i].file);
        free((char *)self->clips[i].take);
    }
    free(self->clips);
    free(self->model);
    json_decref(self->recipe);
}

const json_t *origins_key(const origins *self, int clip, const char *key) {
    const skel_clip_origin *of = &self->clips[clip];
    const int index = of->entry != SKEL_NONE ? of->entry : of->group;
    return json_object_get(list_item(json_object_get(self->recipe, "clips"), (size_t)index), key);
}
