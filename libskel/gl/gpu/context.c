#include "context.h"

#include "allocate.h"

/* Comes before each allocation, since an allocator must be told the size of what it frees. */
typedef union header {
    size_t size;
    max_align_t alignment;
} header;

void *skel_gl_allocate(const skel_allocator *allocator, size_t count, size_t size, skel_error *error) {
    /* A size that overflows becomes one that no allocator has. */
    const size_t bytes = count <= (SIZE_MAX - sizeof(header)) / size ? sizeof(header) + count * size : SIZE_MAX;
    header *block = allocate(allocator, bytes, error);
    if (!block) return NULL;
    block->size = bytes;
    return block + 1;
}

void skel_gl_release(const skel_allocator *allocator, void *memory) {
    if (!memory) return;
    header *block = (header *)memory - 1;
    reallocate(allocator, block, block->size, 0);
}

void skel_gl_bind_texture(int unit, GLuint texture, GLuint sampler) {
    glActiveTexture(GL_TEXTURE0 + (GLuint)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler((GLuint)unit, sampler);
}

void skel_gl_begin_upload(GLuint texture) {
    skel_gl_bind_texture(0, texture, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    if (epoxy_is_desktop_gl()) glPixelStorei(GL_UNPACK_SWAP_BYTES, GL_FALSE);
}
