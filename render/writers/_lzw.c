/* GIF's LZW, by two coders that share a dictionary and a way to write codes.
 *
 * An upscaled or flat row is a few long runs. The dictionary's strings that continue one parent
 * with 1, 2, 3... pixels of one colour form a chain, stored as an array, so a whole run is matched
 * by one look-up and the upscaled picture is never built. A picture with hardly any runs is coded
 * pixel by pixel, straight from its cells.
 */
#include "../../solvers/native/core.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CODE_BITS = 12,
    MAX_CODES = 1 << MAX_CODE_BITS,
    /* stb_image goes on counting entries once the dictionary is full, and gives up past this. */
    MAX_COUNTED_CODES = 8192,
    MAX_BANDS = 8,
    MAX_PIXELS = 1 << 30,
    MAX_WIDTH = 65535,
};

/* Tuned by measuring; any value gives the same pixels. */
enum {
    RUNS_FROM_LENGTH = 4, /* The mean length from which runs are worth finding. */
    /* Codes between checks on whether to clear a full dictionary. Noise takes longer to judge. */
    PIXELS_REVIEW_INTERVAL = 256,
    RUNS_REVIEW_INTERVAL = 64,
    CUT_COST = 4, /* Pixels that cutting a string short must gain, since it adds no entry. */
    BUSY_FROM_RUNS = 20000,
    UNLOCKED_FROM_RUNS = 4096, /* Smaller pictures keep the GIL: a switch would cost more. */
};

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static inline uint64_t eight_cells(const uint8_t *cells) {
    uint64_t word;
    memcpy(&word, cells, sizeof word);
    return word;
}

/* ---- Pictures ---- */

typedef struct {
    const uint8_t *cells;
    size_t height, width;
    uint32_t scale;
} Band;

typedef struct {
    Band bands[MAX_BANDS];
    int band_count;
    size_t pixels, widest;
    size_t most_runs; /* Cells, counted again in each of their rows of pixels. */
} Picture;

/* The smallest code size that GIF allows for these colours. */
static int count_colour_bits(const Picture *picture) {
    uint64_t seen = 0;
    for (const Band *band = picture->bands; band < picture->bands + picture->band_count; band++) {
        size_t count = band->height * band->width, words = count / 8;
        for (size_t word = 0; word < words; word++) seen |= eight_cells(band->cells + 8 * word);
        for (size_t cell = 8 * words; cell < count; cell++) seen |= band->cells[cell];
    }
    for (int shift = 32; shift >= 8; shift /= 2) seen |= seen >> shift;
    int bits = 2;
    while ((uint8_t)seen >> bits) bits++;
    return bits;
}

/* Samples some rows, at an odd spacing so as not to line up with most tile sizes. */
static size_t estimate_runs(const Picture *picture) {
    size_t runs = 0;
    for (const Band *band = picture->bands; band < picture->bands + picture->band_count; band++) {
        size_t spacing = band->height / 32 | 1;
        for (size_t y = spacing / 2; y < band->height; y += spacing) {
            const uint8_t *row = band->cells + y * band->width;
            uint32_t edges = 0;
            for (size_t x = 1; x < band->width; x++) edges += row[x] != row[x - 1];
            runs += edges * spacing * band->scale;
        }
    }
    return runs;
}

/* ---- The dictionary ---- */

enum {
    MAX_SLOTS = 8 * MAX_CODES,
    COLOUR_STRIDE = 20253, /* The golden section of the slots: up to five colours never collide. */
    PROBE_STRIDE = 4999,   /* Odd, so it reaches every slot; long, so it skips past clusters. */
};

/* A hash table. A slot holds a parent's code, a colour and their string's code; or 0. */
typedef struct {
    uint32_t *slots;
    uint32_t mask;
} Dictionary;

/* Sparse, so that collisions are rare; and small for a small picture, which must clear it. */
static Dictionary new_dictionary(size_t most_entries) {
    uint32_t size = 16;
    while (size < MAX_SLOTS && size / 4 < most_entries) size *= 2;
    return (Dictionary){malloc(size * sizeof(uint32_t)), size - 1};
}

static inline uint32_t key_of(uint32_t parent, uint32_t colour) {
    return colour << MAX_CODE_BITS | parent;
}

/* The slot of a parent followed by a colour, or the empty one where it belongs. */
static inline uint32_t find_slot(Dictionary dictionary, uint32_t parent, uint32_t colour) {
    uint32_t slot = (parent + colour * COLOUR_STRIDE) & dictionary.mask;
    while (dictionary.slots[slot] >> MAX_CODE_BITS != key_of(parent, colour) &&
           dictionary.slots[slot])
        slot = (slot + PROBE_STRIDE) & dictionary.mask;
    return slot;
}

static inline void fill_slot(Dictionary dictionary, uint32_t slot, uint32_t key, uint32_t code) {
    dictionary.slots[slot] = key << MAX_CODE_BITS | code;
}

/* ---- Writing codes ---- */

typedef struct {
    uint64_t runs, pixels;
} Progress;

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    uint32_t pending, pending_bits; /* What does not yet fill a byte. */
    uint32_t colour_bits, code_bits;
    uint32_t next_code; /* Goes on counting when the dictionary is full. */
    Progress cleared, filled, reviewed; /* When each last happened to the dictionary. */
} Output;

/* Always stores two bytes, even if it fills fewer, to avoid a branch. */
static inline void put_code(Output *out, uint32_t code) {
    uint32_t pending = out->pending | code << out->pending_bits;
    uint32_t bits = out->pending_bits + out->code_bits;
    uint8_t *next = out->bytes + out->size;
    next[0] = (uint8_t)pending;
    next[1] = (uint8_t)(pending >> 8);
    out->size += bits / 8;
    out->pending = pending >> bits / 8 * 8;
    out->pending_bits = bits % 8;
}

/* The decoder spends an entry on every string, even on one that it already has. */
static inline void put_string(Output *out, uint32_t code) {
    put_code(out, code);
    if (out->next_code++ == 1u << out->code_bits && out->code_bits < MAX_CODE_BITS)
        out->code_bits++;
}

static void put_end(Output *out) {
    put_code(out, (1u << out->colour_bits) + 1);
    if (out->pending_bits) out->bytes[out->size++] = (uint8_t)out->pending;
}

/* Clears the dictionary, and reserves output up to the next clear. Returns 0 if memory ran out. */
static inline int clear(Output *out, Dictionary dictionary, Progress now) {
    size_t needed = out->size + 2 * MAX_COUNTED_CODES;
    if (needed > out->capacity) {
        uint8_t *bytes = realloc(out->bytes, needed + out->size);
        if (!bytes) return 0;
        out->bytes = bytes;
        out->capacity = needed + out->size;
    }
    put_code(out, 1u << out->colour_bits);
    out->code_bits = out->colour_bits + 1;
    out->next_code = (1u << out->colour_bits) + 2;
    out->cleared = now;
    memset(dictionary.slots, 0, (dictionary.mask + 1) * sizeof *dictionary.slots);
    return 1;
}

static inline int is_full(const Output *out) { return out->next_code >= MAX_CODES; }

/* A full dictionary is kept, as GIF89a allows, until recent codes each cover fewer runs and
 * fewer pixels than codes did while it was filling. Call this after each string; `interval` is a
 * power of two. */
static inline int should_clear(Output *out, Progress now, uint32_t interval) {
    if (out->next_code % interval || !is_full(out)) return 0;
    Progress before = out->reviewed;
    out->reviewed = now;
    if (out->next_code == MAX_CODES) {
        out->filled = now;
        return 0;
    }
    uint64_t learnt = MAX_CODES - (1u << out->colour_bits);
    Progress cleared = out->cleared, filled = out->filled;
    return out->next_code == MAX_COUNTED_CODES ||
           ((now.runs - before.runs) * learnt < (filled.runs - cleared.runs) * interval &&
            (now.pixels - before.pixels) * learnt < (filled.pixels - cleared.pixels) * interval);
}

/* ---- Coding pixel by pixel ---- */

static int code_pixels(Output *result, const Picture *picture) {
    Output out = *result; /* A local copy can live in registers. */
    Dictionary dictionary = new_dictionary(picture->pixels);
    int ok = dictionary.slots && clear(&out, dictionary, (Progress){0, 0});
    uint32_t code = picture->bands[0].cells[0];
    size_t above = 0;
    for (int band = 0; ok && band < picture->band_count; band++) {
        const uint8_t *cells = picture->bands[band].cells;
        size_t count = picture->bands[band].height * picture->bands[band].width;
        for (size_t at = band == 0; at < count; at++) {
            uint32_t colour = cells[at], slot = find_slot(dictionary, code, colour);
            if (dictionary.slots[slot]) {
                code = dictionary.slots[slot] % MAX_CODES;
                continue;
            }
            if (!is_full(&out)) fill_slot(dictionary, slot, key_of(code, colour), out.next_code);
            put_string(&out, code);
            code = colour;
            Progress now = {above + at, above + at};
            if (!should_clear(&out, now, PIXELS_REVIEW_INTERVAL)) continue;
            ok = clear(&out, dictionary, now);
            if (!ok) break;
        }
        above += count;
    }
    if (ok) put_string(&out, code);
    free(dictionary.slots);
    *result = out;
    return ok;
}

/* ---- Pictures as runs ---- */

typedef struct {
    uint32_t length;
    uint8_t colour;
} Run;

/* A window that slides over a picture's runs. A run of no length follows the last. */
typedef struct {
    Run *runs, *row;
    size_t count, row_count;
    const Band *band, *end;
    size_t y;        /* The next row of cells... */
    uint32_t copies; /* ...and how often it is in the window already. */
} Window;

enum {
    LOOKAHEAD = 2 * MAX_CODES, /* Runs that two strings can span. */
    WINDOW_RUNS = 4 * LOOKAHEAD,
};

/* Returns the number of runs. It takes eight cells at a time, since on noise a branch for each
 * would often be mispredicted. */
static size_t split_row(Run *row, const uint8_t *cells, size_t width, uint32_t scale) {
    size_t last = 0;
    for (size_t x = 0; x + 1 < width;) {
        while (x + 9 < width && eight_cells(cells + x) == eight_cells(cells + x + 1)) x += 8;
        for (size_t stop = smaller(x + 8, width - 1); x < stop; x++) {
            uint8_t colour = cells[x], next = cells[x + 1];
            row[last].length = (uint32_t)x + 1;
            row[last].colour = colour;
            last += colour != next;
        }
    }
    row[last] = (Run){(uint32_t)width, cells[width - 1]};
    for (size_t run = last; run > 0; run--)
        row[run].length = (row[run].length - row[run - 1].length) * scale;
    row[0].length *= scale;
    return last + 1;
}

static void append_row(Window *window) {
    const Band *band = window->band;
    const uint8_t *cells = band->cells + window->y * band->width;
    if (!window->copies && (!window->y || memcmp(cells, cells - band->width, band->width)))
        window->row_count = split_row(window->row, cells, band->width, band->scale);
    Run *next = window->runs + window->count;
    size_t joined = window->count && next[-1].colour == window->row[0].colour;
    if (joined) next[-1].length += window->row[0].length;
    memcpy(next, window->row + joined, (window->row_count - joined) * sizeof(Run));
    window->count += window->row_count - joined;
    if (++window->copies < band->scale) return;
    window->copies = 0;
    if (++window->y < band->height) return;
    window->y = 0;
    window->band++;
}

/* Drops the runs before `first`, and reads on. */
static void slide(Window *window, const Run *first) {
    window->count -= first - window->runs;
    memmove(window->runs, first, window->count * sizeof(Run));
    while (window->band < window->end && window->count < WINDOW_RUNS) append_row(window);
    window->runs[window->count] = (Run){0, 0};
}

/* ---- Matching runs ---- */

typedef struct {
    uint16_t start, length; /* In the pool. Capacity is the next power of two. */
} Chain;

/* The dictionary holds only each chain's first string. */
typedef struct {
    Dictionary dictionary;
    Chain by_first_code[MAX_CODES];
    uint16_t pool[4 * MAX_CODES];
    uint32_t pool_size;
} Chains;

typedef struct {
    const Run *run;
    uint32_t left; /* Pixels of that run not yet coded. */
} Position;

typedef struct {
    uint32_t code, pixels;
    Position end;
    uint32_t parent, slot; /* Of the chain that this string plus the next pixel would extend. */
} Match;

static inline void learn(Chains *chains, Match match, uint32_t code) {
    Dictionary dictionary = chains->dictionary;
    if (!dictionary.slots[match.slot]) {
        fill_slot(dictionary, match.slot, key_of(match.parent, match.end.run->colour), code);
        chains->by_first_code[code] = (Chain){0, 0};
    }
    Chain *chain = &chains->by_first_code[dictionary.slots[match.slot] % MAX_CODES];
    if (!(chain->length & (chain->length - 1))) {
        memcpy(chains->pool + chains->pool_size, chains->pool + chain->start,
               chain->length * sizeof *chains->pool);
        chain->start = (uint16_t)chains->pool_size;
        chains->pool_size += chain->length ? 2 * chain->length : 1;
    }
    chains->pool[chain->start + chain->length++] = (uint16_t)code;
}

/* The longest known string at a position, of `limit` pixels at most. */
static inline Match longest_match(const Chains *chains, Position at, uint32_t limit) {
    Match match = {at.run->colour, 1, {at.run, at.left - 1}, 0, 0};
    for (;;) {
        if (!match.end.left) match.end.left = (++match.end.run)->length;
        match.parent = match.code;
        match.slot = find_slot(chains->dictionary, match.code, match.end.run->colour);
        uint32_t entry = chains->dictionary.slots[match.slot];
        if (!entry) return match;
        Chain chain = chains->by_first_code[entry % MAX_CODES];
        size_t wanted = smaller(match.end.left, limit - match.pixels);
        uint32_t taken = (uint32_t)smaller(wanted, chain.length);
        if (!taken) return match;
        match.code = chains->pool[chain.start + taken - 1];
        match.pixels += taken;
        match.end.left -= taken;
        if (match.end.left) return match;
    }
}

/* ---- Coding run by run ---- */

/* Returns how many pixels to cut from the end of a match: at most `tail`, all in one run. It cuts
 * only if the next match then reaches more than `least_gain` further, and then updates `next`. */
static inline uint32_t best_cut(const Chains *chains, Match match, Match *next, uint32_t tail,
                                uint32_t least_gain) {
    Position cut = match.end;
    if (cut.left == cut.run->length) cut = (Position){cut.run - 1, 0};
    tail = (uint32_t)smaller(tail, cut.run->length - cut.left);
    if (tail >= match.pixels) return 0;
    cut.left += tail;
    Match patient = longest_match(chains, cut, UINT32_MAX);
    if (patient.pixels <= tail + next->pixels + least_gain) return 0;
    *next = patient;
    return tail;
}

/* Greedy matching starts strings at every pixel of a cell, and so learns each pattern of cells
 * `scale` times over. So a string may leave its last cell, or at scale 1 its last run, to the
 * next: then the strings that start at an edge are used most and grow fastest.
 */
static int code_window(Output *out, Chains *chains, Window *window, uint32_t cut_cost) {
    uint32_t scale = window->band->scale;
    slide(window, window->runs);
    Position at = {window->runs, window->runs->length};
    Progress now = {0, 0};
    while (at.left) {
        if (!clear(out, chains->dictionary, now)) return 0;
        chains->pool_size = 0;
        Match next = longest_match(chains, at, UINT32_MAX);
        do {
            if (window->band < window->end && window->runs + window->count - at.run < LOOKAHEAD) {
                slide(window, at.run);
                at.run = window->runs;
                next = longest_match(chains, at, UINT32_MAX);
            }
            Match match = next;
            if (match.end.left) {
                uint32_t last_pixel = (uint32_t)now.pixels + match.pixels - 1;
                uint32_t tail = scale > 1 ? last_pixel % scale + 1 : UINT32_MAX;
                next = longest_match(chains, match.end, UINT32_MAX);
                uint32_t cut = best_cut(chains, match, &next, tail, is_full(out) ? 0 : cut_cost);
                if (cut) {
                    match = longest_match(chains, at, match.pixels - cut);
                } else if (!is_full(out)) {
                    learn(chains, match, out->next_code);
                    /* The next match may have stopped just where the dictionary has now grown. */
                    if (next.slot == match.slot)
                        next = longest_match(chains, match.end, UINT32_MAX);
                }
            }
            put_string(out, match.code);
            now.runs += match.end.run - at.run;
            now.pixels += match.pixels;
            at = match.end;
        } while (at.left && !should_clear(out, now, RUNS_REVIEW_INTERVAL));
    }
    return 1;
}

static int code_runs(Output *out, const Picture *picture, uint32_t cut_cost) {
    size_t capacity = smaller(picture->most_runs, WINDOW_RUNS + picture->widest) + 1;
    Window window = {.runs = malloc(capacity * sizeof(Run)),
                     .row = malloc(picture->widest * sizeof(Run)),
                     .band = picture->bands,
                     .end = picture->bands + picture->band_count};
    Chains *chains = malloc(sizeof *chains);
    /* A chain begins at a run's first or second pixel. */
    Dictionary dictionary = new_dictionary(2 * smaller(picture->most_runs, MAX_CODES));
    int ok = window.runs && window.row && chains && dictionary.slots;
    if (ok) {
        chains->dictionary = dictionary;
        ok = code_window(out, chains, &window, cut_cost);
    }
    free(dictionary.slots);
    free(chains);
    free(window.row);
    free(window.runs);
    return ok;
}

/* Returns 0 if memory ran out. */
static int code_picture(Output *out, const Picture *picture) {
    out->colour_bits = count_colour_bits(picture);
    out->code_bits = out->colour_bits + 1;
    size_t runs = estimate_runs(picture);
    /* A busy picture has so much to learn that a cut must gain half a cell. */
    uint32_t cut_cost = runs >= BUSY_FROM_RUNS ? picture->bands[0].scale / 2 : 0;
    if (cut_cost < CUT_COST) cut_cost = CUT_COST;
    int is_enlarged = picture->pixels > picture->most_runs;
    int ok = is_enlarged || runs <= picture->pixels / RUNS_FROM_LENGTH
                 ? code_runs(out, picture, cut_cost)
                 : code_pixels(out, picture);
    if (ok) put_end(out);
    return ok;
}

/* ---- Python ---- */

static PyObject *as_image_data(const Output *out) {
    PyObject *data = PyBytes_FromStringAndSize(NULL, out->size + (out->size + 254) / 255 + 2);
    if (!data) return NULL;
    uint8_t *next = (uint8_t *)PyBytes_AsString(data);
    *next++ = (uint8_t)out->colour_bits;
    for (size_t done = 0; done < out->size; done += 255) {
        size_t block = smaller(out->size - done, 255);
        *next++ = (uint8_t)block;
        memcpy(next, out->bytes + done, block);
        next += block;
    }
    *next = 0;
    return data;
}

/* On success the caller must release the buffer. */
static int add_band(Picture *picture, Py_buffer *buffer, PyObject *pair) {
    PyObject *cells;
    Py_ssize_t scale;
    if (!PyArg_Parse(pair, "(On)", &cells, &scale)) return 0;
    if (PyObject_GetBuffer(cells, buffer, PyBUF_C_CONTIGUOUS) < 0) return 0;
    double pixels = (double)buffer->len * scale * scale;
    if (buffer->ndim != 2 || buffer->itemsize != 1 || buffer->shape[1] > MAX_WIDTH || scale < 1 ||
        pixels < 1 || pixels >= MAX_PIXELS) {
        PyBuffer_Release(buffer);
        PyErr_SetString(PyExc_ValueError,
                        "a band is a 2-D array of bytes, under 2**16 wide, of 1 to 2**30 pixels");
        return 0;
    }
    Band band = {buffer->buf, buffer->shape[0], buffer->shape[1], (uint32_t)scale};
    picture->bands[picture->band_count++] = band;
    picture->pixels += (size_t)pixels;
    picture->most_runs += buffer->len * scale;
    if (band.width > picture->widest) picture->widest = band.width;
    return 1;
}

static PyObject *compress_picture(const Picture *picture) {
    Output out = {0};
    PyThreadState *thread = picture->most_runs >= UNLOCKED_FROM_RUNS ? PyEval_SaveThread() : NULL;
    int ok = code_picture(&out, picture);
    if (thread) PyEval_RestoreThread(thread);
    PyObject *data = ok ? as_image_data(&out) : PyErr_NoMemory();
    free(out.bytes);
    return data;
}

static PyObject *compress(PyObject *module, PyObject *pairs) {
    (void)module;
    Py_ssize_t count = PyList_Check(pairs) ? PyList_Size(pairs) : 0;
    if (count < 1 || count > MAX_BANDS)
        return PyErr_Format(PyExc_ValueError, "expected a list of 1 to %d bands", MAX_BANDS);
    Picture picture = {0};
    Py_buffer buffers[MAX_BANDS];
    for (int band = 0, ok = 1; ok && band < count; band++) {
        PyObject *pair = PySequence_GetItem(pairs, band);
        ok = pair && add_band(&picture, &buffers[band], pair);
        Py_XDECREF(pair);
    }
    PyObject *data = picture.band_count == count ? compress_picture(&picture) : NULL;
    for (int band = 0; band < picture.band_count; band++) PyBuffer_Release(&buffers[band]);
    return data;
}

static PyMethodDef methods[] = {
    {"compress", compress, METH_O,
     "compress(bands): GIF image data for (cells, scale) bands, one below another."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef_Slot slots[] = {LAST_SLOTS};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_lzw", .m_methods = methods, .m_slots = slots};

PyMODINIT_FUNC PyInit__lzw(void) { return PyModuleDef_Init(&definition); }
