#include "fonts.h"

#include "../allocate.h"

#include <fontconfig/fontconfig.h>
#include <string.h>
#include <strings.h>

/* ImGui reads outlines from plain TrueType and OpenType files only. */
static const char *readable_file(const FcPattern *font) {
    FcChar8 *file;
    FcBool has_colors = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &has_colors);
    if (has_colors || FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch) return NULL;
    const char *dot = strrchr((const char *)file, '.');
    bool is_plain = dot && (!strcasecmp(dot, ".ttf") || !strcasecmp(dot, ".ttc") || !strcasecmp(dot, ".otf"));
    return is_plain ? (const char *)file : NULL;
}

void fonts_covering(const uint32_t *characters, size_t count, font_user *use, void *user) {
    FcCharSet *missing = allocated(FcCharSetCreate());
    for (size_t i = 0; i < count; i++) FcCharSetAddChar(missing, characters[i]);

    FcConfig *config = allocated(FcInitLoadConfigAndFonts());
    FcPattern *wanted = allocated(FcNameParse((const FcChar8 *)"sans-serif"));
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcFontSet *fonts = FcFontSort(config, wanted, FcFalse, NULL, &result);
    for (int i = 0; fonts && i < fonts->nfont && FcCharSetCount(missing); i++) {
        const char *file = readable_file(fonts->fonts[i]);
        FcCharSet *held;
        if (!file || FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &held) != FcResultMatch ||
            !FcCharSetIntersectCount(missing, held))
            continue;
        int face = 0;
        FcPatternGetInteger(fonts->fonts[i], FC_INDEX, 0, &face);
        use(file, face & 0xFFFF, user); /* the upper bits name an instance of a variable font */
        FcCharSet *rest = allocated(FcCharSetSubtract(missing, held));
        FcCharSetDestroy(missing);
        missing = rest;
    }
    if (fonts) FcFontSetDestroy(fonts);
    FcPatternDestroy(wanted);
    FcConfigDestroy(config);
    FcCharSetDestroy(missing);
}
