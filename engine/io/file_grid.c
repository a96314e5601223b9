#include "io/file_grid.h"
#include "io/cells.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef struct file_grid {
    gm_file file;
    uint64_t start; /* the offset of the first cell */
    size_t stride;
    gm_place place; /* of the first cell */
} file_grid;

static gm_status fill_window(const gm_instance *instance, gm_span rows, gm_span cols, char *out,
                             size_t stride, gm_error *error) {
    const file_grid *grid = instance->source.context;
    const size_t size = rows.count * stride;
    const size_t run = stride == grid->stride ? size : stride;
    uint64_t offset = grid->start + rows.first * grid->stride + cols.first;
    error->status = GM_OK;
    for (size_t done = 0; done < size; done += run, offset += grid->stride)
        if (gm_file_read_at(&grid->file, offset, out + done, run, error) < run)
            return error->status ? error->status : gm_fail_changed(error);

    /* A file's time is too coarse to show every change, and kernels trust their cells. */
    for (size_t done = 0; done < size; done += stride)
        if (gm_count_cells(instance->problem, out + done, cols.count) < cols.count)
            return gm_fail_changed(error);
    return gm_file_check(&grid->file, error);
}

static gm_status read_window(const gm_instance *instance, gm_span rows, gm_span cols,
                             gm_buffer *space, gm_rows *window, gm_error *error) {
    const file_grid *grid = instance->source.context;
    /* Whole rows are one read, line ends and all. */
    const size_t stride = cols.count == instance->cols ? grid->stride : cols.count;
    gm_buffer_clear(space);
    if (!gm_buffer_reserve(space, rows.count * stride)) return gm_fail_memory(error);
    *window = (gm_rows){space->data, stride};
    const gm_status status = fill_window(instance, rows, cols, space->data, stride, error);
    if (status) error->place = instance->place;
    return status;
}

static gm_status read_rows(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error) {
    return read_window(instance, (gm_span){first, count}, (gm_span){0, instance->cols}, space, rows,
                       error);
}

static void close_grid(void *grid) {
    close(((file_grid *)grid)->file.descriptor);
}

bool gm_file_grid_open(const gm_stream *stream, size_t stride, gm_arena *arena,
                       gm_row_source *source) {
    if (!stream->file.is_regular || stream->transcoder) return false;
    file_grid *grid = gm_arena_take(arena, sizeof *grid);
    if (!grid) return false;
    *grid = (file_grid){.file = stream->file,
                        .start = stream->at.offset,
                        .stride = stride,
                        .place = stream->at.place};
    grid->file.descriptor = fcntl(stream->file.descriptor, F_DUPFD_CLOEXEC, 0);
    if (grid->file.descriptor < 0 || !gm_arena_defer(arena, close_grid, grid)) return false;
    *source = (gm_row_source){.pull = read_rows, .context = grid, .window = read_window};
    return true;
}

/* ---- Rows that are passed unread ----
 *
 * No row is shorter than its cells and a newline. So if the next instance starts just that many
 * bytes on, either every row is in its place or the grid has a fault. Threads can then read their
 * own rows at once, each with a reader of its own.
 */

static void start_reader(gm_text_reader *reader, const gm_instance *instance, size_t row) {
    const file_grid *grid = instance->source.context;
    *reader = (gm_text_reader){
        .instance = *instance, .rows_done = row, .stride = grid->stride, .step = SIZE_MAX};
    gm_stream_open_part(&reader->stream, &grid->file, grid->start + row * grid->stride,
                        grid->place);
}

/* A fault may shift the rows after it, so only a reader that starts at the top can place it. */
static gm_status find_fault(const gm_instance *instance, gm_error *error) {
    gm_text_reader reader;
    start_reader(&reader, instance, 0);
    gm_skip_streamed_rows(&reader);
    gm_stream_close(&reader.stream);
    *error = reader.error;
    if (!error->status) gm_fail_changed(error);
    if (!error->place.line) error->place = instance->place;
    return error->status;
}

static gm_status read_unchecked_rows(const gm_instance *instance, size_t first, size_t count,
                                     gm_buffer *space, gm_rows *rows, gm_error *error) {
    gm_text_reader reader;
    start_reader(&reader, instance, first);
    const uint64_t end = reader.stream.at.offset + count * reader.stride;
    const gm_status status = gm_read_streamed_rows(&reader, count, space);
    const bool in_place = !status && reader.stream.at.offset == end;
    gm_stream_close(&reader.stream);
    *rows = (gm_rows){space->data, reader.stride};
    if (status == GM_NO_MEMORY) return gm_fail_memory(error);
    return in_place ? GM_OK : find_fault(instance, error);
}

/* Whether a whole row ends at this offset, before a header or the end of the file. */
static bool ends_instance(const file_grid *grid, uint64_t end) {
    char before = 0, after[16] = {0};
    gm_error ignored;
    const size_t got = gm_file_read_at(&grid->file, end - 1, after, sizeof after - 1, &ignored);
    bool ends = got == 1;
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        ends |= !strncmp(after + 1, (*problem)->name, strlen((*problem)->name));
    gm_file_read_at(&grid->file, end - grid->stride - 1, &before, 1, &ignored);
    return ends && before == '\n' && after[0] == '\n';
}

bool gm_file_grid_pass(gm_text_reader *reader) {
    gm_instance *instance = &reader->instance;
    const uint64_t size = instance->rows * reader->stride;
    gm_row_source source;
    if (reader->stride != instance->cols + 1 ||
        !gm_file_grid_open(&reader->stream, reader->stride, reader->arena, &source))
        return false;
    const file_grid *grid = source.context;
    if (!ends_instance(grid, grid->start + size)) return false;
    gm_stream_seek(&reader->stream, grid->start + size);
    gm_advance_lines(&reader->stream.at, instance->rows, 0);
    instance->source = (gm_row_source){read_unchecked_rows, .context = source.context};
    reader->rows_done = instance->rows;
    return true;
}
