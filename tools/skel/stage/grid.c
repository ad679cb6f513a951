#include "grid.h"

#include "grid.frag.h"
#include "grid.vert.h"

bool grid_create(shader *self) {
    return shader_create_lit(self, grid_vert, grid_frag);
}

float grid_height(box extent) {
    float radius = box_radius(extent);
    float height = extent.min.y < 0.05f * radius ? fminf(extent.min.y, 0) : extent.min.y;
    return height - 0.002f * radius; /* below any floor that the model brings */
}

static vec3s line_color(vec3s background) {
    bool dark = glm_luminance(background.raw) < 0.2f;
    return dark ? glms_vec3_adds(glms_vec3_scale(background, 2), 0.09f) : glms_vec3_scale(background, 0.35f);
}

void grid_draw(const shader *self, const viewpoint *eye, box extent, float height, vec3s background) {
    vec3s center = box_center(extent), color = line_color(background);
    float radius = box_radius(extent), cell = powf(10, floorf(log10f(0.4f * radius)));
    shader_bind(self, eye);
    glUniform3f(shader_uniform(self, "center"), center.x, height, center.z);
    glUniform1f(shader_uniform(self, "reach"), 2.2f * radius);
    glUniform1f(shader_uniform(self, "cell"), cell);
    glUniform3fv(shader_uniform(self, "color"), 1, color.raw);

    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}
