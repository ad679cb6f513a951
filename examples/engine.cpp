// An engine with a renderer of its own. It links only the runtime, and takes vertices, indices and palettes from it in
// the layouts that its shader wants.
//
//     example-engine           plays the walk in a window
//     example-engine OUT.bmp   writes one frame of it, with no display
#include <skel/player.h>
#include <skel/vertices.h>

#include <SDL.h>
#include <SDL_image.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

constexpr int window_size = 512, most_joints = 256;

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

template <typename T> Owned<T> own(T *made, void (*free)(T *), const char *otherwise) {
    if (!made) throw std::runtime_error(otherwise);
    return {made, free};
}

struct Vertex {
    float position[3], normal[3], uv[2];
    uint8_t joints[4], weights[4];
};

const char *const vertex_shader = R"(#version 330 core
layout(std140) uniform Palette { mat4 palette[256]; };
uniform mat4 clip_from_model;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec4 joints;
layout(location = 4) in vec4 weights;
out vec2 texel;
out float light;
void main() {
    mat4 skin = weights.x * palette[joints.x] + weights.y * palette[joints.y] + weights.z * palette[joints.z] +
                weights.w * palette[joints.w];
    texel = uv;
    light = 0.75 + 0.3 * dot(normalize(mat3(skin) * normal), vec3(0.4, 0.7, 0.6));
    gl_Position = clip_from_model * skin * vec4(position, 1.0);
})";

const char *const fragment_shader = R"(#version 330 core
uniform sampler2D paint;
in vec2 texel;
in float light;
out vec4 color;
void main() { color = vec4(light * texture(paint, texel).rgb, 1.0); })";

// ---- What is taken from libskel ----

struct Mesh {
    GLuint vertex_array = 0;
    int index_count = 0, joint_count = 0;
};

Mesh upload(const skel_asset *asset, const skel_instance &instance) {
    const skel_attribute layout[] = {{SKEL_ATTRIBUTE_POSITION, offsetof(Vertex, position), SKEL_COMPONENT_FLOAT, 0},
                                     {SKEL_ATTRIBUTE_NORMAL, offsetof(Vertex, normal), SKEL_COMPONENT_FLOAT, 0},
                                     {SKEL_ATTRIBUTE_UV, offsetof(Vertex, uv), SKEL_COMPONENT_FLOAT, 0},
                                     {SKEL_ATTRIBUTE_ENTRIES, offsetof(Vertex, joints), SKEL_COMPONENT_UINT8, 0},
                                     {SKEL_ATTRIBUTE_WEIGHTS, offsetof(Vertex, weights), SKEL_COMPONENT_UINT8, 0}};
    const skel_mesh *source = skel_asset_mesh(asset, instance.mesh);
    const skel_mesh_data data = skel_mesh_view(source);
    std::vector<Vertex> vertices(size_t(data.vertex_count));
    std::vector<uint16_t> indices(size_t(data.index_count));
    skel_error error;
    if (!skel_mesh_write_vertices(source, layout, 5, sizeof(Vertex), vertices.data(), &error) ||
        !skel_mesh_write_indices16(source, indices.data(), &error))
        throw std::runtime_error(error.message);

    Mesh mesh{0, data.index_count, skel_skin_entry_count(instance.skin)};
    GLuint buffers[2];
    glGenVertexArrays(1, &mesh.vertex_array);
    glBindVertexArray(mesh.vertex_array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(vertices.size() * sizeof(Vertex)), vertices.data(), GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, GLsizeiptr(indices.size() * sizeof(uint16_t)), indices.data(),
                 GL_STATIC_DRAW);
    for (GLuint i = 0; i < 5; i++) {
        const auto *offset = reinterpret_cast<const void *>(layout[i].offset); // NOLINT(performance-no-int-to-ptr)
        glEnableVertexAttribArray(i);
        if (i < 3) glVertexAttribPointer(i, i < 2 ? 3 : 2, GL_FLOAT, false, sizeof(Vertex), offset);
        if (i == 3) glVertexAttribIPointer(i, 4, GL_UNSIGNED_BYTE, sizeof(Vertex), offset);
        if (i == 4) glVertexAttribPointer(i, 4, GL_UNSIGNED_BYTE, true, sizeof(Vertex), offset);
    }
    return mesh;
}

void draw(const std::vector<Mesh> &meshes, skel_player *player) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (size_t i = 0; i < meshes.size(); i++) {
        float palette[most_joints][16];
        skel_palette_write(skel_player_palette(player, int(i)), meshes[i].joint_count, SKEL_MATRIX_COLUMNS_4X4,
                           *palette);
        glBufferSubData(GL_UNIFORM_BUFFER, 0, meshes[i].joint_count * GLsizeiptr(sizeof *palette), palette);
        glBindVertexArray(meshes[i].vertex_array);
        glDrawElements(GL_TRIANGLES, meshes[i].index_count, GL_UNSIGNED_SHORT, nullptr);
    }
}

// ---- The engine's own ----

void use_program() {
    const GLuint program = glCreateProgram();
    for (auto [kind, source] :
         {std::pair<GLenum, const char *>{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = glCreateShader(kind);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    GLint linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) throw std::runtime_error("the shaders do not link");
    glUseProgram(program);

    mat4 view, projection;
    vec3 eye = {1.5f, 1.2f, 2.8f}, centre = {0, 0.8f, 0}, up = {0, 1, 0};
    glm_lookat(eye, centre, up, view);
    glm_perspective(glm_rad(35), 1, 0.1f, 20, projection);
    glm_mat4_mul(projection, view, view);
    glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_model"), 1, false, *view);

    GLuint palette;
    glGenBuffers(1, &palette);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, palette);
    glBufferData(GL_UNIFORM_BUFFER, most_joints * sizeof(float[16]), nullptr, GL_STREAM_DRAW);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.2f, 0.22f, 0.26f, 1);
}

void use_texture(const skel_image &image) {
    const auto read =
        own(IMG_Load_RW(SDL_RWFromConstMem(image.bytes, int(image.size)), true), SDL_FreeSurface, SDL_GetError());
    const auto rgba =
        own(SDL_ConvertSurfaceFormat(read.get(), SDL_PIXELFORMAT_RGBA32, 0), SDL_FreeSurface, SDL_GetError());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, rgba->w, rgba->h, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
}

void save_frame(const char *path) {
    const auto picture = own(SDL_CreateRGBSurfaceWithFormat(0, window_size, window_size, 24, SDL_PIXELFORMAT_RGB24),
                             SDL_FreeSurface, SDL_GetError());
    for (int y = 0; y < window_size; y++)
        glReadPixels(0, window_size - 1 - y, window_size, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     static_cast<char *>(picture->pixels) + y * picture->pitch);
    if (SDL_SaveBMP(picture.get(), path) != 0) throw std::runtime_error(SDL_GetError());
}

void run(const char *picture) {
    const auto window = own(SDL_CreateWindow("libskel in an engine", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                             window_size, window_size, SDL_WINDOW_OPENGL),
                            SDL_DestroyWindow, SDL_GetError());
    const auto context = own(SDL_GL_CreateContext(window.get()), SDL_GL_DeleteContext, SDL_GetError());
    SDL_GL_SetSwapInterval(1);

    skel_error error;
    const auto asset = own(skel_asset_open(MODELS "/hero.skel", nullptr, &error), skel_asset_free, error.message);
    const auto player = own(skel_player_create(asset.get(), nullptr), skel_player_free, "out of memory");
    skel_player_play(player.get(), skel_asset_find_clip(asset.get(), "walk"), nullptr);

    std::vector<Mesh> meshes(size_t(skel_asset_instance_count(asset.get())));
    for (size_t i = 0; i < meshes.size(); i++)
        meshes[i] = upload(asset.get(), skel_asset_instance(asset.get(), int(i)));
    use_program();
    use_texture(skel_asset_image(asset.get(), 0));

    for (Uint64 before = SDL_GetTicks64(), now; !SDL_QuitRequested(); before = now) {
        now = SDL_GetTicks64();
        skel_player_update(player.get(), picture ? 0.5f : float(now - before) / 1000);
        draw(meshes, player.get());
        if (picture) return save_frame(picture);
        SDL_GL_SwapWindow(window.get());
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
    }
}

} // namespace

int main(int argc, char **argv) try {
    if (argc > 1) SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) throw std::runtime_error(SDL_GetError());
    if (argc == 1 && SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0)
        throw std::runtime_error("there is no display; name a .bmp to write");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    run(argv[1]);
    SDL_Quit();
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
