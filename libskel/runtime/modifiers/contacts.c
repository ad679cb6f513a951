/* Finds when each foot is planted, by taking what the clips say of it through the same blends as their poses. */
#include "graph/marks.h"
#include "modifiers/modify.h"
#include "retarget/retarget.h"

/* Both are linear in the clips' weights: the share that has the foot planted, and the others' seconds until then. */
typedef struct footing {
    float contact, waiting;
} footing;

static const float longest_wait = 1;
static const footing standing = {1, 0}, aloft = {0, 1};

/* The contacts of a retargeted clip are named after the joints of its source. */
static const char *contact_name(const leg *of, const skel_clip *clip) {
    const char *name = of->contact;
    int32_t joint = of->foot;
    for (const derived_clip *made; (made = as_derived(clip)); clip = made->source) {
        if (!made->retarget) continue;
        const retarget_plan *plan = &made->retarget->plan;
        if ((joint = plan->target.joints[joint].match) == SKEL_NONE) break;
        name = plan->source.joints[joint].name;
    }
    return name;
}

static footing footing_in_clip(const leg *of, const skel_clip *clip, float seconds) {
    const mark_list contacts = marks_of(clip, SKEL_MARK_CONTACT);
    const char *name = contact_name(of, clip);
    const float now = contacts.offset + seconds;
    float wait = longest_wait;
    for (const stored_mark *each = contacts.items; each < contacts.items + contacts.count; each++) {
        if (strcmp(contacts.names + each->name, name) != 0) continue;
        const bool has_begun = now >= each->from, goes_on = now <= each->to;
        if (each->from <= each->to ? has_begun && goes_on : has_begun || goes_on) return standing;
        const float until = each->from - now + (has_begun ? contacts.duration : 0);
        if (until >= 0 && until < wait) wait = until;
    }
    return (footing){0, wait};
}

/* Of the tasks' result. Going backwards, each slot's share in that is handed on to the slots that it was made from,
 * which leaves out the clips that a mask hides the foot from. */
static footing footing_of_tasks(const leg *of, task_list tasks) {
    footing sum = {0, 0};
    float shares[MOST_SLOTS] = {0};
    shares[tasks.result] = 1;
    for (const task *job = tasks.end; job > tasks.first;) {
        const float share = shares[(--job)->out];
        if (share == 0) continue;
        shares[job->out] = 0;
        if (job->kind == TASK_BLEND || job->kind == TASK_BLEND_MODEL) {
            const skel_mask *mask = job->kind == TASK_BLEND ? job->mask : job->model_mask->weights;
            const float weight = job->weight * (mask ? mask->joints[of->foot] : 1);
            shares[job->a] += share * (1 - weight);
            shares[job->b] += share * weight;
        } else if (job->kind > TASK_COPY) {
            shares[job->kind == TASK_ADD || job->kind == TASK_ADD_POSE ? job->a : job->out] += share;
        } else {
            const footing own = job->kind == TASK_SAMPLE ? footing_in_clip(of, job->clip, job->seconds)
                                : job->kind == TASK_REST ? standing
                                                         : aloft;
            sum = (footing){sum.contact + share * own.contact, sum.waiting + share * own.waiting};
        }
    }
    return sum;
}

void skel_feet_note_contacts(const feet *self, task_list tasks, foot_state *states) {
    for (int i = 0; i < self->leg_count; i++) {
        const footing found = footing_of_tasks(&self->legs[i], tasks);
        states[i].contact = found.contact;
        /* As a gait fades into a stand, a foot comes down without its footfall, so the wait runs out with that weight.
         */
        states[i].wait = found.waiting / glm_max(1 - found.contact, 0.4f);
    }
}
