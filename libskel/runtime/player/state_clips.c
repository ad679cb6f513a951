/* Names a clip in a saved state, and finds it again. */
#include "asset/checksum.h"
#include "clip/derived.h"
#include "player/state.h"

enum { SAMPLED_BYTES = 256 };

static void hash_clip(const skel_clip *clip, clip_name *out) {
    uint64_t making = HASH_START, contents = HASH_START;
    for (const derived_clip *made; (made = as_derived(clip)); clip = made->source) {
        const float traits[] = {made->from_seconds, made->reference || made->retarget ? 0 : clip->duration,
                                made->reference ? 1.0f : 0.0f, made->retarget ? 1.0f : 0.0f};
        making = hash_memory(making, traits, sizeof traits);
        if (made->image) making = hash_byte(making, 1);
        making = hash_memory(making, skel_clip_name(made->source), made->source->name.count);
        if (made->reference && made->reference->joint_count)
            contents = hash_memory(contents, made->reference->blocks, PLANES_RIGID * sizeof(plane));
    }
    for (uint64_t i = 0; i < SAMPLED_BYTES; i++)
        contents = hash_byte(contents, ((const uint8_t *)clip)[clip->size * i / SAMPLED_BYTES]);
    out->making = (uint32_t)(making ^ making >> 32);
    out->contents = (uint32_t)(contents ^ contents >> 32);
}

clip_name skel_state_name_clip(const player_state *self, const skel_clip *clip) {
    const skel_asset *asset = self->player->asset;
    clip_name name = {skel_clip_name(clip), strlen(skel_clip_name(clip)), skel_asset_clip_count(asset), 0, 0};
    while (name.number && skel_asset_clip(asset, name.number - 1) != clip) name.number--;
    if (!name.number) hash_clip(clip, &name);
    return name;
}

static bool is_named(const skel_clip *clip, const clip_name *name) {
    return strlen(skel_clip_name(clip)) == name->length && memcmp(skel_clip_name(clip), name->text, name->length) == 0;
}

typedef struct best_clip {
    const skel_clip *clip;
    int likeness;
} best_clip;

static void offer(best_clip *best, const skel_clip *clip, const clip_name *name) {
    if (!is_named(clip, name)) return;
    clip_name own;
    hash_clip(clip, &own);
    const int likeness = 1 + 2 * (own.making == name->making) + (own.contents == name->contents);
    if (likeness > best->likeness) *best = (best_clip){clip, likeness};
}

const skel_clip *skel_state_find_clip(const player_state *self, const clip_name *name) {
    const skel_asset *asset = self->player->asset;
    const int count = skel_asset_clip_count(asset);
    if (name->number && name->number <= count && is_named(skel_asset_clip(asset, name->number - 1), name))
        return skel_asset_clip(asset, name->number - 1);
    for (int i = 0; name->number && i < count; i++)
        if (is_named(skel_asset_clip(asset, i), name)) return skel_asset_clip(asset, i);
    if (name->number) return NULL;
    best_clip best = {0};
    for (int i = 0; i < self->clip_count; i++) offer(&best, self->clips[i], name);
    for (const used_clip *each = self->player->graph->clips; each; each = each->next) offer(&best, each->clip, name);
    return best.clip;
}

const skel_clip *skel_state_need_clip(player_state *self, const clip_name *name) {
    transfer *bytes = &self->base.bytes;
    const skel_clip *clip = bytes->failed ? NULL : skel_state_find_clip(self, name);
    if (!clip && !bytes->failed)
        bytes->failed =
            !skel_fail(bytes->error, SKEL_ERROR_DATA, NULL, "the saved state plays \"%.*s\", but there is no such clip",
                       (int)name->length, name->text);
    return clip;
}
