#include "export.h"

#include "base/text.h"
#include "commands/command.h"
#include "recipe_text.h"

#include <SDL.h>

struct export_job {
    settings asked;
    path_list texts; /* the recipe's path, the output, and the clips */
    char *messages;
    SDL_Thread *thread;
    SDL_atomic_t permille, is_cancelled, is_over;
};

static bool writes(const command *which, const char *path) {
    return has_extension(path, which->output_extension) || has_extension(path, which->other_extensions[0]) ||
           has_extension(path, which->other_extensions[1]);
}

bool export_can_write(const char *path) {
    return writes(&bake_command, path) || writes(&convert_command, path);
}

static bool note_progress(void *user, float fraction) {
    export_job *self = user;
    SDL_AtomicSet(&self->permille, (int)(1000 * fraction));
    return !SDL_AtomicGet(&self->is_cancelled);
}

static int run(void *user) {
    export_job *self = user;
    text_keep_messages(&self->messages);
    const exit_status status = command_run(&self->asked);
    text_keep_messages(NULL);
    SDL_AtomicSet(&self->is_over, true);
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    return (int)status;
}

export_job *export_start(json_t *recipe, const char *recipe_path, json_t *clips, const char *output) {
    export_job *self = NEW(export_job, 1);
    path_list_add(&self->texts, recipe_path);
    path_list_add(&self->texts, output);
    skel_edit *choices = NEW(skel_edit, json_object_size(clips)), *next = choices;
    for (void *at = json_object_iter(clips); at; at = json_object_iter_next(clips, at)) {
        path_list_add(&self->texts, json_object_iter_key(at));
        *next++ = (skel_edit){SKEL_EDIT_CHOOSE, .target = self->texts.paths[self->texts.count - 1]};
    }
    self->messages = text_format("%s", "");
    self->asked = (settings){
        .subcommand = writes(&bake_command, output) ? &bake_command : &convert_command,
        .model = self->texts.paths[0],
        .recipe_text = recipe_text(recipe),
        .import = {.edits = choices, .edit_count = (int)(next - choices), .progress = note_progress, .user = self},
        .output = self->texts.paths[1],
        .seconds = -1};
    if (self->asked.subcommand->prepare) self->asked.subcommand->prepare(&self->asked.import);
    self->thread = allocated(SDL_CreateThreadWithStackSize(run, "export", 8 << 20, self));
    return self;
}

bool export_is_over(export_job *self) {
    return SDL_AtomicGet(&self->is_over);
}

float export_progress(export_job *self) {
    return (float)SDL_AtomicGet(&self->permille) / 1000;
}

bool export_end(export_job *self, char **messages) {
    int status;
    SDL_AtomicSet(&self->is_cancelled, true);
    SDL_WaitThread(self->thread, &status);
    *messages = self->messages;
    free((char *)self->asked.recipe_text);
    free((void *)self->asked.import.edits);
    path_list_free(&self->texts);
    free(self);
    return status == EXIT_DONE;
}
