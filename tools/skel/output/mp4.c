/* Pipes frames to ffmpeg, which writes to the stream as its standard output. So it never sees a file's name, which it
 * might take for an option or a protocol. */
#include "animation.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Players want colours at half the resolution, and so even sizes; and they take a video's colours for BT.709's. */
#define FILTERS "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709,format=yuv420p"

/* Returns 0, or the cause of its failure. */
static int start_ffmpeg(const animation *plan, int input, int output, pid_t *process) {
    char size[32], rate[32];
    snprintf(size, sizeof size, "%dx%d", plan->width, plan->height);
    snprintf(rate, sizeof rate, "%ld/1000",
             plan->frame_gap > 0 ? lround(fmin(fmax(1000 / plan->frame_gap, 1), 1e6)) : 1000);
    const char *arguments[] = {"ffmpeg",      "-loglevel",   "error",      "-f",          "rawvideo", "-pixel_format",
                               "rgb24",       "-video_size", size,         "-framerate",  rate,       "-i",
                               "pipe:0",      "-vf",         FILTERS,      "-colorspace", "bt709",    "-crf",
                               "18",          "-movflags",   "+faststart", "-f",          "mp4",      "-y",
                               "/dev/stdout", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    const int cause = posix_spawnp(process, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* It stops early if ffmpeg does. Returns false if a frame could not be drawn. */
static bool send_frames(const animation *plan, FILE *pipe_end) {
    for (int frame = 0; frame < plan->frame_count && !ferror(pipe_end); frame++) {
        SDL_Surface *picture = plan->take(plan->user, frame);
        if (!picture) return false;
        for (int y = 0; y < picture->h; y++)
            fwrite((const char *)picture->pixels + (ptrdiff_t)y * picture->pitch, 3, (size_t)picture->w, pipe_end);
        SDL_FreeSurface(picture);
    }
    return true;
}

bool write_mp4(FILE *stream, const void *contents) {
    int ends[2], status = -1;
    pid_t process = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) return report_error(NULL, "cannot make a pipe: %s", strerror(errno));
    const int cause = start_ffmpeg(contents, ends[0], fileno(stream), &process);
    close(ends[0]);
    FILE *pipe_end = allocated(fdopen(ends[1], "wb"));
    const bool is_drawn = !cause && send_frames(contents, pipe_end),
               is_sent = fflush(pipe_end) == 0 && !ferror(pipe_end);
    fclose(pipe_end);
    if (cause)
        return report_error(NULL, "an MP4 needs ffmpeg, which cannot be run: %s; install it, or write a WebP or a GIF",
                            strerror(cause));
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return is_drawn && ((status == 0 && is_sent) || report_error(NULL, "ffmpeg could not write the MP4"));
}
