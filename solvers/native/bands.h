/* A dense board: a rectangle of bit-packed rows. Every cell outside it is 0, and the rules keep it
 * so.
 *
 * A pass takes several steps at once, as a pipeline in which each step keeps only its last four
 * rows. So the board crosses the memory bus once a pass instead of once a step. */

typedef struct {
    Py_ssize_t top, left, height, width;
} Box;

typedef struct {
    uint8_t *bits;
    Box frame;
} Board;

static uint8_t *row_of(const Board *board, Py_ssize_t row) {
    return board->bits + (row - board->frame.top) * (board->frame.width / 8);
}

/* Copies what the board holds of a row into `out`, which covers the columns of `frame`. */
static void read_row(const Board *board, Py_ssize_t row, Box frame, void *out) {
    const Box own = board->frame;
    const Py_ssize_t left = Py_MAX(own.left, frame.left);
    const Py_ssize_t right = Py_MIN(own.left + own.width, frame.left + frame.width);
    memset(out, 0, frame.width / 8);
    if (own.top <= row && row < own.top + own.height && left < right)
        memcpy((uint8_t *)out + (left - frame.left) / 8,
               row_of(board, row) + (left - own.left) / 8, (right - left) / 8);
}

/* The bounding box and number of the set cells in some rows. It must start as zeros. */
typedef struct {
    Box box; /* Tight, and of height 0 if there are no cells. */
    Py_ssize_t population;
} Stats;

static inline Word count_bits(Word bits) {
    bits -= bits >> 1 & EVERY_BYTE(0x55);
    bits = (bits & EVERY_BYTE(0x33)) + (bits >> 2 & EVERY_BYTE(0x33));
    bits = (bits + (bits >> 4)) & EVERY_BYTE(15);
    bits += bits >> 8;
    bits += bits >> 16;
    return (bits + (bits >> 32)) & 127;
}

/* Adds a row to the stats, and ORs it into `columns`. Rows must come from the top down. */
static inline void count_row(Stats *stats, Py_ssize_t row, const Word *cells, Py_ssize_t words,
                             Word *restrict columns) {
    Word population = 0;
    for (Py_ssize_t x = 0; x < words; x++) {
        columns[x] |= cells[x];
        population += count_bits(cells[x]);
    }
    if (population) {
        stats->box.top = stats->population ? stats->box.top : row;
        stats->box.height = row + 1 - stats->box.top;
        stats->population += (Py_ssize_t)population;
    }
}

/* Sets the bounding box's left and width from `columns`, the OR of all the rows. */
static void count_columns(Stats *stats, Box frame, const Word *columns) {
    if (!stats->population)
        return;
    Py_ssize_t first = 0, last = frame.width - 1;
    while (!(columns[first / 64] >> first % 64 & 1))
        first++;
    while (!(columns[last / 64] >> last % 64 & 1))
        last--;
    stats->box.left = frame.left + first;
    stats->box.width = last + 1 - first;
}

/* Fills the target with the source after the steps. The target's columns must contain the set cells
 * at every step. Returns 0 if out of memory. */
static int run_pass(const Board *source, const Board *target, const Steps *steps, Stats *stats) {
    const Box band = target->frame;
    const Py_ssize_t count = steps->count, bytes = band.width / 8, words = (bytes + 7) / 8;
    const Py_ssize_t stride = (bytes / VECTOR + 2) * VECTOR;
    uint8_t *memory = calloc(4 * (count + 1) + 2, stride);
    if (!memory)
        return 0;
    uint8_t *rings = memory + 2 * VECTOR - (uintptr_t)memory % VECTOR;
#define ROW(step, number) ((Word *)(rings + (4 * (step) + ((number) & 3)) * stride))
    /* A step yields two rows for each two read, once it has the four that it needs. */
    for (Py_ssize_t read = 0; read < band.height + 2 * count; read += 2) {
        for (int i = 0; i < 2; i++)
            read_row(source, band.top - count + read + i, band, ROW(0, read + i));
        for (Py_ssize_t step = 0; step < count && 2 * (step + 1) <= read; step++) {
            const Word *const rows[4] = {ROW(step, read - 2), ROW(step, read - 1), ROW(step, read),
                                         ROW(step, read + 1)};
            step_rows(steps, step, rows, ROW(step + 1, read), ROW(step + 1, read + 1), words);
        }
        for (Py_ssize_t i = 0, row = read - 2 * count; i < 2; i++, row++)
            if (0 <= row && row < band.height) {
                memcpy(row_of(target, band.top + row), ROW(count, read + i), bytes);
                count_row(stats, band.top + row, ROW(count, read + i), words, ROW(count + 1, 0));
            }
    }
    count_columns(stats, band, ROW(count + 1, 0));
#undef ROW
    free(memory);
    return 1;
}

/* ---- Downsampling ---- */

static uint8_t unpacked_bits[256][8]; /* A byte's eight bits as eight bytes. */

/* Adds the number of set cells in each block to its count. Returns 0 if out of memory. */
static int add_blocks(const Board *board, Box blocks, Py_ssize_t side, int64_t *counts) {
    const Box frame = board->frame;
    const Py_ssize_t origin = blocks.left - frame.left; /* Columns count from the frame's edge. */
    const Py_ssize_t left = Py_MAX(origin, 0), right = Py_MIN(origin + blocks.width, frame.width);
    const Py_ssize_t bottom = Py_MIN(blocks.top + blocks.height, frame.top + frame.height);
    if (left >= right)
        return 1;
    /* A byte for each column, eight to a word, so that one addition counts eight cells. */
    const Py_ssize_t first_byte = left / 8, bytes = (right + 7) / 8 - first_byte;
    uint64_t *tallies = malloc(bytes * sizeof *tallies);
    if (!tallies)
        return 0;
    for (Py_ssize_t row = Py_MAX(blocks.top, frame.top); row < bottom;) {
        const Py_ssize_t block_row = (row - blocks.top) / side;
        const Py_ssize_t block_bottom = Py_MIN(blocks.top + (block_row + 1) * side, bottom);
        memset(tallies, 0, bytes * sizeof *tallies);
        for (const Py_ssize_t end = Py_MIN(block_bottom, row + UINT8_MAX); row < end; row++) {
            const uint8_t *bits = row_of(board, row) + first_byte;
            for (Py_ssize_t x = 0; x < bytes; x++) {
                uint64_t eight;
                memcpy(&eight, unpacked_bits[bits[x]], sizeof eight);
                tallies[x] += eight;
            }
        }
        for (Py_ssize_t x = left, block = (left - origin) / side; x < right; block++) {
            int64_t sum = 0;
            for (const Py_ssize_t end = Py_MIN(origin + (block + 1) * side, right); x < end; x++)
                sum += ((const uint8_t *)tallies)[x - 8 * first_byte];
            counts[block_row * (blocks.width / side) + block] += sum;
        }
    }
    free(tallies);
    return 1;
}
