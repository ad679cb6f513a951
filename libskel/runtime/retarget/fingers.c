/* Tells a hand's fingers apart: by their names if each has its own, and else by where they are. */
#include "retarget/anatomy.h"

enum { MOST_DIGITS = 8, DIGIT_LINKS = FINGER_PARTS + 1 };

typedef struct digit {
    int32_t joints[DIGIT_LINKS];
    int count;
    uint32_t hints;
} digit;

typedef struct hand {
    const body_tree *tree;
    int32_t wrist;
    digit digits[MOST_DIGITS];
    int count;
} hand;

static int32_t longest_child(const body_tree *tree, int32_t joint) {
    int32_t longest = SKEL_NONE;
    FOR_CHILDREN (child, tree, joint)
        if (longest == SKEL_NONE || reach_through(tree, child) > reach_through(tree, longest)) longest = child;
    return longest;
}

/* A palm is a joint from which several chains go on. */
static bool is_palm(const body_tree *tree, int32_t joint) {
    int chains = 0;
    FOR_CHILDREN (child, tree, joint) chains += tree->joints[child].first_child != SKEL_NONE;
    return chains > 1;
}

static void add_digit(hand *self, int32_t first) {
    const body_tree *tree = self->tree;
    digit made = {.count = 0};
    for (int32_t joint = first; joint != SKEL_NONE && made.count < DIGIT_LINKS; joint = longest_child(tree, joint)) {
        made.joints[made.count++] = joint;
        made.hints |= tree->joints[joint].hints;
    }
    const bool is_named = made.hints >= HINT_THUMB;
    if (self->count < MOST_DIGITS && !(made.hints & HINT_EXTRA) && (made.count > 1 || is_named))
        self->digits[self->count++] = made;
}

static void add_digits(hand *self, int32_t palm, int depth) {
    FOR_CHILDREN (child, self->tree, palm) {
        if (depth < 2 && is_palm(self->tree, child))
            add_digits(self, child, depth + 1);
        else
            add_digit(self, child);
    }
}

/* Its second joint, which is clear of the wrist even if its first is a metacarpal. */
static vec3s knuckle_of(const hand *self, int index) {
    const digit *own = &self->digits[index];
    return place_of(self->tree->rig, own->joints[own->count > 1]);
}

static float between_knuckles(const hand *self, int a, int b) {
    return glms_vec3_distance(knuckle_of(self, a), knuckle_of(self, b));
}

/* To the first joint of another. */
static float from_knuckle(const hand *self, int a, int b) {
    return glms_vec3_distance(knuckle_of(self, a), place_of(self->tree->rig, self->digits[b].joints[0]));
}

static bool number_by_names(const hand *self, int *fingers) {
    uint32_t taken = 0;
    for (int i = 0; i < self->count; i++) {
        const uint32_t said = self->digits[i].hints / HINT_THUMB;
        if (!said || said & (said - 1) || said & taken) return false;
        taken |= said;
        for (fingers[i] = 0; said >> fingers[i] != 1;) fingers[i]++;
    }
    return true;
}

/* The thumb stands apart from the others, and nearer to the wrist. */
static int find_thumb(const hand *self) {
    int thumb = 0;
    float best = -INFINITY;
    for (int i = 0; i < self->count; i++) {
        if (self->digits[i].hints & HINT_THUMB) return i;
        float gap = INFINITY;
        for (int k = 0; k < self->count; k++) gap = k == i ? gap : fminf(gap, between_knuckles(self, i, k));
        const float score = gap - glms_vec3_distance(knuckle_of(self, i), place_of(self->tree->rig, self->wrist)) / 2;
        if (score > best) thumb = i;
        best = fmaxf(best, score);
    }
    return thumb;
}

/* The others are in a row, which starts at the end that is nearer to the thumb. */
static void number_by_places(const hand *self, int *fingers) {
    const int thumb = find_thumb(self);
    int index = thumb == 0;
    float widest = 0;
    for (int i = 0; i < self->count; i++)
        for (int k = 0; k < self->count; k++) {
            if (i == thumb || k == thumb || from_knuckle(self, thumb, i) > from_knuckle(self, thumb, k)) continue;
            if (between_knuckles(self, i, k) > widest) index = i;
            widest = fmaxf(widest, between_knuckles(self, i, k));
        }
    for (int i = 0; i < self->count; i++) {
        fingers[i] = i != thumb;
        for (int k = 0; k < self->count && i != thumb; k++)
            fingers[i] += k != thumb && between_knuckles(self, k, index) < between_knuckles(self, i, index);
    }
}

/* A metacarpal starts near the wrist and is long. A thumb's counts as its first part. */
static bool starts_in_palm(const hand *self, const digit *own) {
    return own->count > 2 && glms_vec3_norm(bone_between(self->tree->rig, self->wrist, own->joints[0])) <
                                 length_of_bone(self->tree, own->joints[1]);
}

void skel_find_fingers(const body_tree *tree, int32_t *side) {
    hand self = {.tree = tree, .wrist = side[HAND]};
    if (self.wrist == SKEL_NONE) return;
    add_digits(&self, self.wrist, 0);
    /* A rig with no bone for the whole hand has several that start at the wrist. */
    if (self.count == 1) {
        const float near = glms_vec3_norm(bone_between(tree->rig, side[LOWER_ARM], self.wrist)) / 4;
        FOR_CHILDREN (other, tree, tree->joints[self.wrist].above)
            if (other != self.wrist && glms_vec3_norm(bone_between(tree->rig, other, self.wrist)) < near)
                add_digit(&self, other);
    }
    int fingers[MOST_DIGITS];
    if (!number_by_names(&self, fingers)) {
        if (self.count < 2) return;
        number_by_places(&self, fingers);
    }
    for (int i = 0; i < self.count; i++) {
        const digit *own = &self.digits[i];
        const int skipped = fingers[i] && starts_in_palm(&self, own);
        for (int k = 0; fingers[i] < FINGERS && k < FINGER_PARTS && k + skipped < own->count; k++)
            side[THUMB + FINGER_PARTS * fingers[i] + k] = own->joints[k + skipped];
    }
}
