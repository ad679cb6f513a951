#include "fonts.h"

#include "base/allocate.h"
#include "base/paths.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

/* ImGui reads outlines from plain TrueType and OpenType files only. */
static const char *readable_file(const FcPattern *font) {
    FcChar8 *file;
    FcBool has_colors = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &has_colors);
    if (has_colors || FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch) return NULL;
    const char *path = (const char *)file;
    return has_extension(path, ".ttf") || has_extension(path, ".ttc") || has_extension(path, ".otf") ? path : NULL;
}

/* ImGui sizes a font by its line, which in CJK fonts is much taller than the letters. */
static float line_in_ems(const char *path, int index) {
    FT_Library library;
    FT_Face face;
    if (FT_Init_FreeType(&library) != 0) return 1;
    const bool is_read = FT_New_Face(library, path, index, &face) == 0 && face->ascender > face->descender;
    const float ems = is_read ? (float)(face->ascender - face->descender) / (float)face->units_per_EM : 1;
    FT_Done_FreeType(library);
    return ems;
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
    float first_line = 0;
    for (int i = 0; fonts && i < fonts->nfont && FcCharSetCount(missing); i++) {
        const char *file = readable_file(fonts->fonts[i]);
        FcCharSet *held;
        if (!file || FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &held) != FcResultMatch ||
            !FcCharSetIntersectCount(missing, held))
            continue;
        int face = 0;
        FcPatternGetInteger(fonts->fonts[i], FC_INDEX, 0, &face);
        face &= 0xFFFF; /* the upper bits name an instance of a variable font */
        const float line = line_in_ems(file, face);
        if (first_line == 0) first_line = line;
        use(file, face, line / first_line, user);
        FcCharSet *rest = allocated(FcCharSetSubtract(missing, held));
        FcCharSetDestroy(missing);
        missing = rest;
    }
    if (fonts) FcFontSetDestroy(fonts);
    FcPatternDestroy(wanted);
    FcConfigDestroy(config);
    FcCharSetDestroy(missing);
}
