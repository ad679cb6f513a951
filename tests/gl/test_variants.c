/* The mesh shaders against glslangValidator, which is stricter than Mesa.
 *
 * A seeded sample has every pair of features in every combination. With SKEL_ALL_VARIANTS set it takes every
 * combination of the features that a stage's preprocessor asks about, which takes some minutes. */
#include "support/check.h"

#include "variant.h"

#include <stdio.h>
#include <unistd.h>

enum { SAMPLE = 120, FILES_A_RUN = 500 };

typedef struct batch {
    char folder[32];
    int count;
} batch;

static void validate(batch *files) {
    char command[128];
    snprintf(command, sizeof command, "cd %s && glslangValidator * >log || { grep -B1 ERROR log; exit 1; }; rm *",
             files->folder);
    if (files->count) assert_int_equal(system(command), 0);
    files->count = 0;
}

static void add_shader(batch *files, unsigned features, bool fragment) {
    variant_text text;
    skel_gl_variant_text(features, &text);
    const shader_text *shader = fragment ? &text.fragment : &text.vertex;
    for (int es = 0; es < 2 && shader->pieces[0]; es++) {
        char path[96];
        snprintf(path, sizeof path, "%s/%x-%d.%s", files->folder, features, es, fragment ? "frag" : "vert");
        FILE *file = fopen(path, "w");
        assert_non_null(file);
        fputs(skel_gl_shader_preamble(es), file);
        for (const char *const *piece = shader->pieces; *piece; piece++) fputs(*piece, file);
        assert_int_equal(fclose(file), 0);
        if (++files->count == FILES_A_RUN) validate(files);
    }
}

/* The other features only pick between expressions, all of which the compiler sees in every variant. */
static void add_all(batch *files, unsigned asked, bool fragment) {
    for (unsigned model = 0; model < MODEL_COUNT; model++) {
        unsigned subset = 0;
        do add_shader(files, model << FEATURE_BITS | subset, fragment);
        while ((subset = (subset - asked) & asked));
    }
}

TEST(every_variant_is_valid_glsl_330_and_glsl_es_300) {
    batch files = {.folder = "variants-XXXXXX"};
    assert_non_null(mkdtemp(files.folder));
    uint64_t random = 1;
    for (unsigned i = 0; i < SAMPLE; i++) {
        unsigned features = i % MODEL_COUNT << FEATURE_BITS | (unsigned)random_below(&random, 1 << FEATURE_BITS);
        add_shader(&files, features, false);
        add_shader(&files, features, true);
    }
    if (getenv("SKEL_ALL_VARIANTS")) {
        const unsigned both = FEATURE_TANGENTS | FEATURE_METALLIC | FEATURE_GOURAUD | FEATURE_SHADOW;
        add_all(&files, both | (FEATURE_COLORED - 1) | FEATURE_DUAL | FEATURE_PAINTED, false);
        add_all(&files, both | image_feature(LAYER_BUMP) | FEATURE_CUT_OUT | FEATURE_GLASS, true);
    }
    validate(&files);
    assert_int_equal(rmdir(files.folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variant_is_valid_glsl_330_and_glsl_es_300)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
