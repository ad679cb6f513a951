/* A small game: the wanderer of hero.json moves in eight directions, turns, jumps, climbs a hill, watches a firefly,
 * and bats a floating gem about.
 *
 *     example-game                W, A, S and D walk, shift runs, left and right turn, space jumps, return attacks
 *     example-game OUT.png        plays by itself with no display, prints what each move did, and writes the last frame
 *     example-game --film PREFIX  walks over the hill, and writes PREFIX000.png and so on, 25 for each second */
#include "demo.h"

#include <skel/gl.h>

#include <SDL.h>
#include <SDL_image.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>

enum { WIDTH = 960, HEIGHT = 600 };
enum { HERO, STAFF, FIREFLY, TARGET, MEADOW, HILL, MODEL_COUNT };

typedef struct game {
    SDL_Window *window;
    skel_gl_renderer *renderer;
    skel_asset *assets[MODEL_COUNT];
    skel_gl_model *models[MODEL_COUNT];
    world world;
    const char *film; /* how the names of its frames start */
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
    static const char *const paths[] = {MODELS "/game/hero.skel",    MODELS "/game/staff.skel",
                                        MODELS "/game/firefly.skel", MODELS "/game/target.skel",
                                        MODELS "/game/meadow.skel",  MODELS "/game/hill.skel"};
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
    require(world_init(&self->world, self->assets[HERO], self->assets[HILL], &error), error.message);
}

static void unload(game *self) {
    world_free(&self->world);
    for (int i = 0; i < MODEL_COUNT; i++) {
        skel_gl_model_free(self->models[i]);
        skel_asset_free(self->assets[i]);
    }
    skel_gl_renderer_free(self->renderer);
}

/* ---- Drawing ---- */

static skel_gl_view follow(world *scene, float aspect) {
    mat4 matrix;
    skel_gl_view view = {.shadow_size = 4096};
    glm_lookat(scene->camera, scene->focus, GLM_YUP, matrix);
    glm_mat4_transpose(matrix);
    memcpy(&view.view_from_world, matrix, sizeof view.view_from_world);
    glm_perspective(glm_rad(40), aspect, 0.1f, 16, matrix);
    memcpy(view.clip_from_view, matrix, sizeof matrix);
    return view;
}

static skel_matrix placed_at(const vec3 point) {
    return (skel_matrix){{{1, 0, 0, point[0]}, {0, 1, 0, point[1]}, {0, 0, 1, point[2]}}};
}

static void draw(game *self) {
    int width, height;
    SDL_GL_GetDrawableSize(self->window, &width, &height);
    glViewport(0, 0, width, height);
    glClearColor(0.55f, 0.72f, 0.88f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    world *scene = &self->world;
    const skel_matrix *at = skel_player_place(scene->hero.player);
    /* The meadow repeats every four metres, so it can follow unseen. */
    const vec3 meadow = {4 * roundf(at->rows[0][3] / 4), 0, 4 * roundf(at->rows[2][3] / 4)};
    const skel_matrix places[MODEL_COUNT] = {*at,
                                             scene->world_from_staff,
                                             placed_at(scene->firefly),
                                             placed_at(scene->target),
                                             placed_at(meadow),
                                             skel_matrix_identity()};
    const skel_gl_view view = follow(scene, (float)width / (float)height);
    skel_gl_model_pose(self->models[HERO], skel_player_matrices(scene->hero.player),
                       skel_player_tracks(scene->hero.player));
    skel_gl_object objects[MODEL_COUNT];
    for (int i = 0; i < MODEL_COUNT; i++) objects[i] = (skel_gl_object){self->models[i], &places[i]};
    skel_gl_scene_draw(&(skel_gl_scene){.objects = objects, .object_count = MODEL_COUNT}, &view);
}

/* ---- Playing ---- */

/* Returns false when the player has had enough. A tap counts even if it is over before the frame is. */
static bool read_input(hero_input *input) {
    *input = (hero_input){0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const SDL_Scancode pressed =
            event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
        if (event.type == SDL_QUIT || pressed == SDL_SCANCODE_ESCAPE) return false;
        input->jumps |= pressed == SDL_SCANCODE_SPACE;
        if (pressed == SDL_SCANCODE_LEFT) input->turn = 1;
        if (pressed == SDL_SCANCODE_RIGHT) input->turn = -1;
        input->attacks |= pressed == SDL_SCANCODE_RETURN;
    }
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    vec2 way = {(float)(keys[SDL_SCANCODE_A] - keys[SDL_SCANCODE_D]),
                (float)(keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S])};
    glm_vec2_scale_as(way, SDL_GetModState() & KMOD_SHIFT ? RUN_SPEED : WALK_SPEED, way);
    input->x = way[0];
    input->z = way[1];
    if (input->turn == 0) input->turn = (float)(keys[SDL_SCANCODE_LEFT] - keys[SDL_SCANCODE_RIGHT]);
    return true;
}

static void play(game *self) {
    hero_input input;
    for (Uint64 before = SDL_GetTicks64(), now; read_input(&input); before = now) {
        now = SDL_GetTicks64();
        world_update(&self->world, input, (float)(now - before) / 1000);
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

static void demonstrate(game *self, const char *path) {
    demo_play(&self->world);
    draw(self);
    save_frame(path);
}

static void film_frame(void *user, int frame) {
    game *self = user;
    char path[1024];
    snprintf(path, sizeof path, "%s%03d.png", self->film, frame);
    draw(self);
    save_frame(path);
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
    game self = {.window = SDL_CreateWindow("WASD walk, shift runs, arrows turn, space jumps, return attacks",
                                            SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT,
                                            SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE)};
    SDL_GLContext context = self.window ? SDL_GL_CreateContext(self.window) : NULL;
    require(context, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    load(&self);
    self.film = argc == 3 && strcmp(argv[1], "--film") == 0 ? argv[2] : NULL;
    if (self.film)
        demo_climb(&self.world, film_frame, &self);
    else if (argc > 1)
        demonstrate(&self, argv[1]);
    else
        play(&self);
    unload(&self);
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(self.window);
    SDL_Quit();
}
