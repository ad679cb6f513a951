/* Keeps a crowd's players in their slots, and updates them. */
#include "crowd.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>

static int rows_for(const web_asset *of, int count) {
    return (of->first_record + count * of->record_size) / TABLE_WIDTH + 1;
}

static size_t joint_count_of(const web_crowd *self) {
    return (size_t)skel_skeleton_joint_count(self->of->skeleton);
}

static bool make_room(web_crowd *self) {
    const web_asset *of = self->of;
    const int most = (MOST_TEXELS - TABLE_WIDTH - of->first_record) / (of->record_size ? of->record_size : 1);
    if (self->count < self->capacity) return true;
    if (self->count >= most)
        return skel_fail(&web_error, SKEL_ERROR_LIMIT, NULL, "a crowd holds at most %d players of this asset", most);
    const int capacity = 2 * self->count + 1 < most ? 2 * self->count + 1 : most, height = rows_for(of, capacity);
    const size_t count = (size_t)self->count;
    if (!web_resize(&self->members, (uint64_t)capacity, count, sizeof *self->members) ||
        !web_resize(&self->players, (uint64_t)capacity, count, sizeof *self->players) ||
        (self->joints &&
         !web_resize(&self->joints, (uint64_t)capacity * joint_count_of(self), 0, sizeof(skel_matrix))) ||
        !web_resize(&self->table, (uint64_t)height, (size_t)self->table_height, TABLE_WIDTH * sizeof(texel)))
        return false;
    self->capacity = capacity;
    self->table_height = height;
    return true;
}

/* Its players are freed first. */
EXPORT(void, web_crowd_free, web_crowd *self) {
    skel_crowd_free(self->options.crowd);
    free(self->table);
    free(self->events);
    free(self->members);
    free(self->players);
    free(self->outputs);
    free(self->joints);
    free(self->node_shows);
    free(self);
}

EXPORT(web_crowd *, web_crowd_create, const web_asset *of, bool plays_graph, bool is_modified, int layer_count,
       bool interpolates) {
    web_crowd *self = web_allocate(1, sizeof *self);
    if (!self) return NULL;
    const skel_graph *graph = plays_graph ? skel_asset_graph(of->asset) : NULL;
    *self = (web_crowd){.of = of,
                        .first_changed_row = of->first_record / TABLE_WIDTH,
                        .options = {.layer_count = layer_count,
                                    .graph = graph,
                                    .crowd = skel_crowd_create(of->skeleton, NULL),
                                    .interpolates = interpolates,
                                    .error = &web_error,
                                    .is_unmodified = !is_modified},
                        .graph_layers = graph ? skel_graph_layer_count(graph) : 0,
                        .outputs = web_allocate((uint64_t)of->instance_count + 1, sizeof *self->outputs),
                        .node_shows = web_allocate((uint64_t)skel_skeleton_node_count(of->skeleton), sizeof(bool))};
    if ((self->options.crowd || web_out_of_memory()) && self->outputs && self->node_shows && make_room(self) &&
        web_table_write_fixed(of, self->table))
        return self;
    web_crowd_free(self);
    return NULL;
}

/* ---- Slots ---- */

static void seat(web_crowd *self, web_player *member, int slot) {
    member->slot = slot;
    self->members[slot] = member;
    self->players[slot] = member->player;
}

/* Exchanges two players' slots. The record of one that is not posed does not matter, and `member` is or was such. */
static void move_to(web_player *member, int slot) {
    web_crowd *self = member->crowd;
    web_player *other = self->members[slot];
    if (other == member) return;
    const texel *record = record_of(other);
    seat(self, other, member->slot);
    seat(self, member, slot);
    memcpy(record_of(other), record, (size_t)self->of->record_size * sizeof *record);
}

EXPORT(void, web_player_set_posed, web_player *member, bool is_posed) {
    web_crowd *self = member->crowd;
    if (is_posed == (member->slot < self->posed_count)) return;
    move_to(member, is_posed ? self->posed_count++ : --self->posed_count);
    self->used_rows = rows_for(self->of, self->posed_count);
    if (is_posed) web_player_refresh(member);
}

static void free_member(web_player *member) {
    for (followed_node *each = member->followed, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    skel_player_free(member->player);
    free(member->tracks);
    free(member->is_hidden);
    free(member);
}

EXPORT(void, web_player_free, web_player *member) {
    web_player_set_posed(member, false);
    move_to(member, --member->crowd->count);
    free_member(member);
}

/* A graph in which too much could play at once for the crowd's working memory gets its own. */
static skel_player *create_player(const web_crowd *self) {
    skel_player_options options = self->options;
    skel_player *player = skel_player_create(self->of->asset, &options);
    options.crowd = NULL;
    return player || web_error.code != SKEL_ERROR_LIMIT ? player : skel_player_create(self->of->asset, &options);
}

EXPORT(web_player *, web_player_create, web_crowd *self) {
    const int track_count = self->of->track_count;
    web_player *member = make_room(self) ? web_allocate(1, sizeof *member) : NULL;
    if (!member) return NULL;
    *member = (web_player){.placed = PLACE_TELEPORTED, /* to wherever it is first put */
                           .crowd = self,
                           .player = create_player(self),
                           .tracks = web_allocate(2 * (uint64_t)track_count, sizeof(float)),
                           .is_hidden = web_allocate((uint64_t)self->of->instance_count, sizeof(bool))};
    if (!member->player || !member->tracks || !member->is_hidden) {
        free_member(member);
        return NULL;
    }
    member->overrides = member->tracks + track_count;
    for (int i = 0; i < track_count; i++) member->overrides[i] = NAN;
    seat(self, member, self->count++);
    web_player_give_place(member);
    web_player_set_posed(member, true);
    return member;
}

EXPORT(followed_node *, web_player_follow, web_player *member, int node) {
    web_crowd *self = member->crowd;
    if (!self->joints)
        self->joints = web_allocate((uint64_t)self->capacity * joint_count_of(self), sizeof(skel_matrix));
    followed_node *added = self->joints ? web_allocate(1, sizeof *added) : NULL;
    if (!added) return NULL;
    *added = (followed_node){.node = node, .next = member->followed};
    member->followed = added;
    web_player_refresh(member);
    return added;
}

/* ---- Updating ---- */

static int list_outputs(const web_crowd *self) {
    const web_asset *of = self->of;
    int count = 0;
    for (int i = 0; i < of->instance_count; i++)
        if (of->instances[i].owns_palette && of->instances[i].moves)
            self->outputs[count++] = (skel_crowd_output){.skin = skel_asset_instance(of->asset, i).skin,
                                                         .matrices = (skel_matrix *)(self->table + of->first_record) +
                                                                     of->instances[i].first_entry,
                                                         .stride = (size_t)of->record_size / MATRIX_TEXELS};
    if (self->joints)
        self->outputs[count++] = (skel_crowd_output){.matrices = self->joints, .stride = joint_count_of(self)};
    return count;
}

static bool report(web_crowd *self, web_event event) {
    if (self->event_count == self->event_capacity) {
        const size_t count = (size_t)self->event_count;
        if (!web_resize(&self->events, 2 * (uint64_t)count + 16, count, sizeof event)) return false;
        self->event_capacity = 2 * self->event_count + 16;
    }
    self->events[self->event_count++] = event;
    return true;
}

static bool report_events(web_crowd *self, web_player *member) {
    for (skel_passed_event passed; skel_player_next_event(member->player, &passed);)
        if (!report(self, (web_event){member, skel_clip_name(passed.event->clip), passed.name, (int)passed.edge,
                                      passed.layer, passed.weight, passed.is_leaving}))
            return false;
    int layer = self->graph_layers;
    for (uint32_t bit = 1; bit && bit <= member->plays_once; bit <<= 1, layer++) {
        if (!(member->plays_once & bit)) continue;
        const skel_play_status status = skel_player_status(member->player, layer);
        const bool ends = status.finished && !(member->has_finished & bit);
        member->has_finished = status.finished ? member->has_finished | bit : member->has_finished & ~bit;
        const char *name = ends && status.clip ? skel_clip_name(status.clip) : NULL;
        if (name && !report(self, (web_event){member, name, name, EDGE_FINISHED, layer, 1, false})) return false;
    }
    return true;
}

/* Players go in runs, so that each is still in the cache when its results are read. */
enum { RUN = 16 };

static bool update_run(web_crowd *self, int first, int end, float seconds, int output_count) {
    bool has_events = true;
    web_players_fetch(self->players + first, end - first);
    for (int i = first; i < end; i++) web_player_take_place(self->members[i]);
    skel_crowd_update_players(self->options.crowd, self->players, first, end - first, seconds, self->outputs,
                              output_count);
    for (int i = first; i < end; i++) {
        web_player *member = self->members[i];
        web_player_give_place(member);
        if (i < self->posed_count)
            web_player_write_results(member, self->joints ? self->joints + (size_t)i * joint_count_of(self) : NULL);
        has_events &= report_events(self, member);
    }
    return has_events;
}

/* Returns false if there was no memory for its events. */
EXPORT(bool, web_crowd_update, web_crowd *self, float seconds, const web_command *commands, int command_count) {
    const int output_count = list_outputs(self);
    bool has_events = true;
    web_obey(commands, command_count);
    web_crowd_take_world(self);
    self->event_count = 0;
    for (int first = 0, end; first < self->count; first = end) {
        const bool is_posed = first < self->posed_count;
        const int limit = is_posed ? self->posed_count : self->count;
        end = first + RUN < limit ? first + RUN : limit;
        has_events &= update_run(self, first, end, seconds, is_posed ? output_count : 0);
    }
    return has_events;
}
