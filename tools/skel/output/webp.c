#include "animation.h"

#include "base/text.h"

#include <webp/encode.h>
#include <webp/mux.h>

static bool cannot_encode(WebPAnimEncoder *encoder) {
    return report_error(NULL, "cannot encode a WebP: %s", WebPAnimEncoderGetError(encoder));
}

static int milliseconds_at(const animation *plan, int frame) {
    return (int)fmin(fmax(round(1000 * frame * plan->frame_gap), frame), INT32_MAX);
}

static bool add_frame(WebPAnimEncoder *encoder, const SDL_Surface *picture, int milliseconds) {
    WebPConfig config;
    WebPPicture frame;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, 88) || !WebPPictureInit(&frame)) return cannot_encode(encoder);
    config.method = 3;
    frame.use_argb = true;
    frame.width = picture->w;
    frame.height = picture->h;
    const bool added = (picture->format->Amask ? WebPPictureImportRGBA : WebPPictureImportRGB)(&frame, picture->pixels,
                                                                                               picture->pitch) &&
                       WebPAnimEncoderAdd(encoder, &frame, milliseconds, &config);
    WebPPictureFree(&frame);
    return added || cannot_encode(encoder);
}

bool write_webp(FILE *stream, const void *contents) {
    const animation *plan = contents;
    WebPAnimEncoder *encoder = allocated(WebPAnimEncoderNew(plan->width, plan->height, NULL)); /* loops for ever */
    bool is_written = true;
    for (int frame = 0; is_written && frame < plan->frame_count; frame++) {
        SDL_Surface *picture = plan->take(plan->user, frame);
        is_written = picture && add_frame(encoder, picture, milliseconds_at(plan, frame));
        SDL_FreeSurface(picture);
    }
    WebPData data = {0};
    if (is_written && !(WebPAnimEncoderAdd(encoder, NULL, milliseconds_at(plan, plan->frame_count), NULL) &&
                        WebPAnimEncoderAssemble(encoder, &data)))
        is_written = cannot_encode(encoder);
    if (is_written) fwrite(data.bytes, 1, data.size, stream);
    WebPDataClear(&data);
    WebPAnimEncoderDelete(encoder);
    return is_written;
}
