/* A small game: the wanderer walks and runs by root motion, waves on a layer, watches a firefly and holds a staff.
 *
 *     example-game           the arrows walk and turn, shift runs, space waves
 *     example-game OUT.png   plays four seconds by itself, with no display, and writes the last frame */
#include "hero.h"

#include <skel/gl.h>

#include <SDL.h>
#include <SDL_image.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>

enum { WIDTH = 960, HEIGHT = 600, DEMO_FRAMES = 240 };
enum { HERO, STAFF, FIREFLY, MEADOW, MODEL_COUNT };

typedef struct game {
    SDL_Window *window;
    skel_gl_renderer *renderer;
    skel_asset *assets[MODEL_COUNT];
    skel_gl_model *models[MODEL_COUNT];
    hero hero;
    float seconds;
    vec3 firefly;
} game;

static void require(bool condition, const char *otherwise) {
    if (condition) return;
    fprintf(stderr, "%s\n", otherwise);
    exit(EXIT_FAILURE);
}

/* ---- Loading ---- */

static bool decode(void *user, const skel_image *image, int max_size, skel_pixels *out) {
    SDL_Surface **kept = user, *read = IMG_Load_RW(SDL_RWFromConstMem(image->bytes, (int)image->size), true);
    SDL_FreeSurface(*kept);
    *kept = SDL_ConvertSurfaceFormat(read, SDL_PIXELFORMAT_RGBA32, 0);
    SDL_FreeSurface(read);
    if (*kept) *out = (skel_pixels){(*kept)->w, (*kept)->h, (*kept)->pixels};
    return *kept && out->width <= max_size && out->height <= max_size;
}

static void load(game *self) {
    static const char *const paths[] = {MODELS "/hero.skel", MODELS "/staff.skel", MODELS "/firefly.skel",
                                        MODELS "/meadow.skel"};
    skel_error error;
    SDL_Surface *decoded = NULL;
    self->renderer = skel_gl_renderer_create(NULL, &error);
    require(self->renderer, error.message);
    for (int i = 0; i < MODEL_COUNT; i++) {
        self->assets[i] = skel_asset_open(paths[i], NULL, &error);
        require(self->assets[i], error.message);
        self->models[i] = skel_gl_model_create(self->renderer, self->assets[i],
                                               &(skel_gl_model_options){.decode = decode, .user = &decoded}, &error);
        require(self->models[i], error.message);
    }
    SDL_FreeSurface(decoded);
    require(hero_init(&self->hero, self->assets[HERO]), "out of memory");
}

static void unload(game *self) {
    hero_free(&self->hero);
    for (int i = 0; i < MODEL_COUNT; i++) {
        skel_gl_model_free(self->models[i]);
        skel_asset_free(self->assets[i]);
    }
    skel_gl_renderer_free(self->renderer);
}

/* ---- A frame ---- */

static void update(game *self, hero_input input, float seconds) {
    const skel_matrix *at = &self->hero.world_from_model;
    self->seconds += seconds;
    vec3 near_hero = {1.1f * cosf(1.5f * self->seconds), 1.35f + 0.2f * sinf(2.3f * self->seconds), 1.8f};
    skel_matrix_apply(at, near_hero, near_hero);
    glm_vec3_lerp(self->firefly, near_hero, 1 - expf(-3 * seconds), self->firefly);
    glm_vec3_copy(self->firefly, input.look_at);
    hero_update(&self->hero, &input, seconds);
}

static skel_gl_view follow(const skel_matrix *target, float aspect) {
    mat4 matrix;
    skel_gl_view view = {.shadow_size = 2048};
    const float x = target->rows[0][3], z = target->rows[2][3];
    glm_lookat((vec3){x - 0.6f, 1.7f, z + 4}, (vec3){x, 0.8f, z}, GLM_YUP, matrix);
    glm_mat4_transpose(matrix);
    memcpy(&view.view_from_world, matrix, sizeof view.view_from_world);
    glm_perspective(glm_rad(35), aspect, 0.1f, 16, matrix);
    memcpy(view.clip_from_view, matrix, sizeof matrix);
    return view;
}

static void draw(game *self) {
    int width, height;
    SDL_GL_GetDrawableSize(self->window, &width, &height);
    glViewport(0, 0, width, height);
    glClearColor(0.55f, 0.72f, 0.88f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    skel_matrix places[MODEL_COUNT] = {self->hero.world_from_model, hero_world_from_prop(&self->hero),
                                       skel_matrix_identity(), skel_matrix_identity()};
    for (int i = 0; i < 3; i++) places[FIREFLY].rows[i][3] = self->firefly[i];
    /* The meadow repeats every four metres, so it can follow unseen. */
    for (int i = 0; i < 3; i += 2) places[MEADOW].rows[i][3] = 4 * roundf(places[HERO].rows[i][3] / 4);
    const skel_gl_view view = follow(&places[HERO], (float)width / (float)height);
    skel_gl_model_pose(self->models[HERO], skel_player_matrices(self->hero.player),
                       skel_player_tracks(self->hero.player));
    skel_gl_object objects[MODEL_COUNT];
    for (int i = 0; i < MODEL_COUNT; i++) objects[i] = (skel_gl_object){self->models[i], &places[i]};
    skel_gl_scene_draw(&(skel_gl_scene){.objects = objects, .object_count = MODEL_COUNT}, &view);
}

/* ---- Playing ---- */

static void play(game *self) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    for (Uint64 before = SDL_GetTicks64(), now; !keys[SDL_SCANCODE_ESCAPE]; before = now) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            if (event.type == SDL_QUIT) return;
        const float pace = SDL_GetModState() & KMOD_SHIFT ? RUN_SPEED : WALK_SPEED;
        const hero_input input = {.speed = keys[SDL_SCANCODE_UP] ? pace : 0,
                                  .turn = 2.5f * (float)(keys[SDL_SCANCODE_LEFT] - keys[SDL_SCANCODE_RIGHT]),
                                  .waves = keys[SDL_SCANCODE_SPACE]};
        now = SDL_GetTicks64();
        update(self, input, (float)(now - before) / 1000);
        draw(self);
        SDL_GL_SwapWindow(self->window);
    }
}

static void save_frame(const char *path) {
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGBA32);
    require(picture, "out of memory");
    for (int y = 0; y < HEIGHT; y++)
        glReadPixels(0, HEIGHT - 1 - y, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     (char *)picture->pixels + y * picture->pitch);
    require(IMG_SavePNG(picture, path) == 0, SDL_GetError());
    SDL_FreeSurface(picture);
}

/* It walks for a second, and then runs and waves. */
static void demonstrate(game *self, const char *path) {
    for (int frame = 0; frame < DEMO_FRAMES; frame++)
        update(self, (hero_input){.speed = frame < 60 ? WALK_SPEED : RUN_SPEED, .waves = frame >= 120}, 1.0f / 60);
    draw(self);
    save_frame(path);
    printf("%.1f metres in %d steps\n", self->hero.world_from_model.rows[2][3], self->hero.step_count);
}

int main(int argc, char **argv) {
    if (argc > 1) SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    require(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    require(argc > 1 || strcmp(SDL_GetCurrentVideoDriver(), "offscreen") != 0,
            "there is no display; name a .png to write");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    game self = {.window =
                     SDL_CreateWindow("The arrows walk, shift runs, space waves", SDL_WINDOWPOS_CENTERED,
                                      SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE)};
    SDL_GLContext context = self.window ? SDL_GL_CreateContext(self.window) : NULL;
    require(context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    load(&self);
    if (argc > 1)
        demonstrate(&self, argv[1]);
    else
        play(&self);
    unload(&self);
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(self.window);
    SDL_Quit();
}
