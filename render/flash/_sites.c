/* Counts the recent transitions of each site. `plain_sites.py` documents the same interface.
 *
 * A row is processed in blocks of 64 sites, by loops without branches, which compilers vectorise.
 * Updating a site with the colour it already has does nothing, so a block is processed whole or
 * not at all. A block's state is allocated when it first changes.
 */
#include "../../solvers/native/core.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { GENERAL, RED, KINDS };
enum {
    BLOCK = 64,
    TOO_MANY_TRANSITIONS = 7,
    CACHE_LINE = 64,
    AHEAD = 4,      /* Blocks to prefetch: a large picture's tallies outgrow the cache. */
    FAR_AHEAD = 16, /* The same, where a block takes less time. */
    WORTH_A_THREAD = 1 << 14, /* For fewer sites, releasing the GIL costs too much. */
};

/* MSVC cannot compile one function for AVX2. */
#if defined(__GNUC__) && defined(__x86_64__)
#define MAY_HAVE_AVX2
#include "../../solvers/native/has_avx2.h"
#endif

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH __builtin_prefetch
#else
#define INLINE static inline
#define PREFETCH (void)
#endif

typedef struct {
    float luminance, u, v;
    int32_t is_red;
} Light;

typedef struct {
    float luminance[BLOCK], u[BLOCK], v[BLOCK];
    int32_t is_red[BLOCK];
} Lights;

/* One kind of transition in one block. */
typedef struct {
    union {
        struct { float low[BLOCK], high[BLOCK]; };
        struct { float u[BLOCK], v[BLOCK]; }; /* The reddest or least red since the last turn. */
    };
    int8_t direction[BLOCK];
    uint8_t count[BLOCK];
    int flashing; /* How many counts are too high. */
} Tally;

typedef struct {
    size_t block;
    uint64_t turned[KINDS];
} Turns;

/* It has no lock, so it is for one thread at a time, with or without a GIL. */
typedef struct {
    PyObject_HEAD
    Py_ssize_t rows, columns, blocks_across, site_bytes, flashing[KINDS];
    int kinds, page;
    uint8_t *shown;  /* By block. */
    Tally **tallies; /* By block: NULL, or one for each kind. */
    float linear[256];
    Light pure_red;
    Light lights[256]; /* By palette index. */
} Sites;

typedef struct {
    Py_buffer colours;
    Py_ssize_t top, left, bottom, right;
    Turns *turns;
    size_t turn_count;
    uint8_t most[KINDS];
} Patch;

/* ---- Light ---- */

INLINE uint32_t on_page(uint32_t level, uint32_t alpha, uint32_t page) {
    return (level * alpha + page * (255 - alpha) + 127) / 255;
}

INLINE Light light_of_linear(float red, float green, float blue) {
    float x = 0.4124f * red + 0.3576f * green + 0.1805f * blue;
    float y = 0.2126f * red + 0.7152f * green + 0.0722f * blue;
    float z = 0.0193f * red + 0.1192f * green + 0.9505f * blue;
    float total = x + 15 * y + 3 * z + 19.2e-9f;
    int is_red = (red > 0) & (red >= 0.8f * (red + green + blue));
    return (Light){y, (4 * x + 3.8e-9f) / total, (9 * y + 9e-9f) / total, is_red};
}

static Light light_of(const Sites *sites, const uint8_t rgba[4]) {
    float rgb[3];
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = sites->linear[on_page(rgba[channel], rgba[3], sites->page)];
    return light_of_linear(rgb[0], rgb[1], rgb[2]);
}

INLINE void put_light(Lights *lights, int i, Light light) {
    lights->luminance[i] = light.luminance, lights->is_red[i] = light.is_red;
    lights->u[i] = light.u, lights->v[i] = light.v;
}

/* The table is read in a loop of its own, so that the arithmetic can be vectorised. */
INLINE void light_pixels(const Sites *sites, const uint8_t *rgba, Lights *now) {
    float rgb[3][BLOCK];
    uint8_t least_alpha = 255;
    for (int i = 0; i < BLOCK; i++) least_alpha &= rgba[4 * i + 3];
    if (least_alpha < 255) {
        for (int i = 0; i < BLOCK; i++) put_light(now, i, light_of(sites, rgba + 4 * i));
        return;
    }
    for (int i = 0; i < BLOCK; i++)
        for (int channel = 0; channel < 3; channel++)
            rgb[channel][i] = sites->linear[rgba[4 * i + channel]];
    for (int i = 0; i < BLOCK; i++)
        put_light(now, i, light_of_linear(rgb[0][i], rgb[1][i], rgb[2][i]));
}

INLINE void look_up(Sites *sites, const uint8_t *colours, Py_ssize_t site_bytes, Lights *now) {
    if (site_bytes == 4)
        light_pixels(sites, colours, now);
    else if (sites->kinds == 1)
        for (int i = 0; i < BLOCK; i++) now->luminance[i] = sites->lights[colours[i]].luminance;
    else
        for (int i = 0; i < BLOCK; i++) put_light(now, i, sites->lights[colours[i]]);
}

/* ---- One block ---- */

static Tally *new_tallies(Sites *sites, const uint8_t *colours) {
    Tally *tallies = calloc(sites->kinds, sizeof(Tally));
    if (!tallies) return NULL;
    Lights first;
    look_up(sites, colours, sites->site_bytes, &first);
    for (int i = 0; i < BLOCK; i++)
        tallies[GENERAL].low[i] = tallies[GENERAL].high[i] = first.luminance[i];
    for (int i = 0; sites->kinds > RED && i < BLOCK; i++) {
        tallies[RED].u[i] = first.u[i], tallies[RED].v[i] = first.v[i];
        tallies[RED].direction[i] = first.is_red[i] ? 1 : -1;
    }
    return tallies;
}

/* Selects without a branch. Compilers turn `?:` into one where a side is already in memory. */
INLINE float either(int32_t condition, float yes, float no) {
    union { float real; int32_t bits; } a = {yes}, b = {no};
    b.bits ^= (a.bits ^ b.bits) & -condition;
    return b.real;
}

INLINE void follow_brightness(Tally *tally, const Lights *lights, int32_t *turns) {
    int32_t directions[BLOCK];
    for (int i = 0; i < BLOCK; i++) directions[i] = tally->direction[i];
    for (int i = 0; i < BLOCK; i++) {
        float now = lights->luminance[i], low = tally->low[i], high = tally->high[i];
        int32_t rising = (now - low >= 0.1f) & (low < 0.8f) & (directions[i] <= 0);
        int32_t falling = (high - now >= 0.1f) & (now < 0.8f) & (directions[i] >= 0);
        tally->low[i] = either(rising | falling | (now < low), now, low);
        tally->high[i] = either(rising | falling | (now > high), now, high);
        turns[i] = rising - falling;
    }
}

INLINE float squared(float across, float down) { return across * across + down * down; }

INLINE void follow_redness(Tally *tally, const Lights *lights, Light red, int32_t *turns) {
    int32_t was_red[BLOCK];
    for (int i = 0; i < BLOCK; i++) was_red[i] = tally->direction[i] > 0;
    for (int i = 0; i < BLOCK; i++) {
        float u = lights->u[i], v = lights->v[i], last_u = tally->u[i], last_v = tally->v[i];
        int32_t is_red = lights->is_red[i], crossing = is_red - was_red[i];
        int32_t is_far = squared(u - last_u, v - last_v) > 0.04f;
        int32_t redder = squared(u - red.u, v - red.v) < squared(last_u - red.u, last_v - red.v);
        int32_t is_extreme = ((crossing != 0) & is_far) | ((crossing == 0) & (redder == is_red));
        tally->u[i] = either(is_extreme, u, last_u);
        tally->v[i] = either(is_extreme, v, last_v);
        turns[i] = crossing & -is_far;
    }
}

INLINE void recount(Sites *sites, int kind, Tally *tally) {
    uint8_t flashing = 0;
    for (int i = 0; i < BLOCK; i++) flashing += tally->count[i] >= TOO_MANY_TRANSITIONS;
    sites->flashing[kind] += flashing - tally->flashing;
    tally->flashing = flashing;
}

/* Returns a bit for each site that turned: eight words of flags, each shifted by its number. */
INLINE uint64_t count_turns(Tally *tally, const int32_t *turns) {
    union { uint8_t flags[BLOCK]; uint64_t words[8]; } turned;
    int8_t ways[BLOCK];
    for (int i = 0; i < BLOCK; i++) ways[i] = (int8_t)turns[i];
    for (int i = 0; i < BLOCK; i++) {
        tally->count[i] += turned.flags[i] = ways[i] & 1;
        tally->direction[i] = ways[i] | (tally->direction[i] & (turned.flags[i] - 1));
    }
    uint64_t bits = 0;
    for (int word = 0; word < 8; word++) bits |= turned.words[word] << word;
    return bits;
}

static void uncount_turns(Tally *tally, uint64_t bits) {
    union { uint64_t words[8]; uint8_t bytes[BLOCK]; } copies, masks;
    for (int word = 0; word < 8; word++)
        copies.words[word] = bits, masks.words[word] = 0x0101010101010101u << word;
    for (int i = 0; i < BLOCK; i++) tally->count[i] -= (copies.bytes[i] & masks.bytes[i]) != 0;
}

INLINE uint8_t most_among_changed(const Tally *tally, const uint8_t *before, const uint8_t *after,
                                  Py_ssize_t site_bytes, uint8_t most) {
    uint8_t counts[BLOCK];
    if (site_bytes == 1)
        for (int i = 0; i < BLOCK; i++) counts[i] = tally->count[i] & -(before[i] != after[i]);
    else
        for (int i = 0; i < BLOCK; i++) {
            uint32_t was, is;
            memcpy(&was, before + 4 * i, 4), memcpy(&is, after + 4 * i, 4);
            counts[i] = tally->count[i] & -(was != is);
        }
    for (int i = 0; i < BLOCK; i++) most = counts[i] > most ? counts[i] : most;
    return most >= TOO_MANY_TRANSITIONS ? most : 0;
}

/* Returns 0 if memory ran out. */
INLINE int follow_block(Sites *sites, Patch *patch, size_t block, const uint8_t *before,
                        const uint8_t *after, Py_ssize_t site_bytes) {
    if (!sites->tallies[block] && !(sites->tallies[block] = new_tallies(sites, before))) return 0;
    const char *soon = (const char *)sites->tallies[block + AHEAD];
    for (size_t at = 0; soon && at < sites->kinds * sizeof(Tally); at += CACHE_LINE)
        PREFETCH(soon + at);
    Lights now;
    look_up(sites, after, site_bytes, &now);
    Turns found = {block, {0, 0}};
    for (int kind = 0; kind < sites->kinds; kind++) {
        Tally *tally = &sites->tallies[block][kind];
        int32_t turns[BLOCK];
        if (kind == GENERAL)
            follow_brightness(tally, &now, turns);
        else
            follow_redness(tally, &now, sites->pure_red, turns);
        found.turned[kind] = count_turns(tally, turns);
        recount(sites, kind, tally);
        if (tally->flashing)
            patch->most[kind] =
                most_among_changed(tally, before, after, site_bytes, patch->most[kind]);
    }
    if (found.turned[GENERAL] | found.turned[RED]) patch->turns[patch->turn_count++] = found;
    return 1;
}

/* ---- One patch ---- */

/* Copies the part of the patch that overlaps the block starting at that row and column. */
INLINE void paste(const Patch *patch, Py_ssize_t row, Py_ssize_t column, Py_ssize_t site_bytes,
                  uint8_t *block) {
    Py_ssize_t from = Py_MAX(column, patch->left), to = Py_MIN(column + BLOCK, patch->right);
    const Py_ssize_t *strides = patch->colours.strides;
    const uint8_t *source = patch->colours.buf;
    source += (row - patch->top) * strides[0] + (from - patch->left) * strides[1];
    if (to - from == BLOCK && strides[1] == site_bytes)
        memcpy(block, source, BLOCK * site_bytes);
    else
        for (Py_ssize_t i = 0; i < to - from; i++)
            memcpy(block + (from - column + i) * site_bytes, source + i * strides[1], site_bytes);
}

/* Only stores the colours if `patch->turns` is NULL. Returns 0 if memory ran out. */
INLINE int show_sized(Sites *sites, Patch *patch, Py_ssize_t site_bytes) {
    size_t bytes = BLOCK * site_bytes;
    for (Py_ssize_t row = patch->top; row < patch->bottom; row++)
        for (Py_ssize_t across = patch->left / BLOCK; across * BLOCK < patch->right; across++) {
            size_t block = row * sites->blocks_across + across;
            uint8_t *before = sites->shown + block * bytes, after[4 * BLOCK];
            memcpy(after, before, bytes);
            paste(patch, row, across * BLOCK, site_bytes, after);
            if (!memcmp(before, after, bytes)) continue;
            if (patch->turns && !follow_block(sites, patch, block, before, after, site_bytes))
                return 0;
            memcpy(before, after, bytes);
        }
    return 1;
}

INLINE int show_inline(Sites *sites, Patch *patch) {
    return sites->site_bytes == 1 ? show_sized(sites, patch, 1) : show_sized(sites, patch, 4);
}

static int show_portably(Sites *sites, Patch *patch) { return show_inline(sites, patch); }

#ifdef MAY_HAVE_AVX2
__attribute__((target("avx2"))) static int show_with_avx2(Sites *sites, Patch *patch) {
    return show_inline(sites, patch);
}
#endif

static int (*show)(Sites *, Patch *) = show_portably;

/* ---- Python ---- */

static int lies_within(const Sites *sites, Py_ssize_t top, Py_ssize_t left, Py_ssize_t height,
                       Py_ssize_t width) {
    return (top | left | height | width) >= 0 && height <= sites->rows - top &&
           width <= sites->columns - left;
}

static int open_patch(const Sites *sites, Patch *patch, PyObject *arguments) {
    PyObject *colours;
    Py_buffer *view = &patch->colours;
    if (!PyArg_ParseTuple(arguments, "Onn", &colours, &patch->top, &patch->left)) return 0;
    if (PyObject_GetBuffer(colours, view, PyBUF_STRIDES) < 0) return 0;
    if (view->ndim == 2 && view->itemsize == sites->site_bytes &&
        lies_within(sites, patch->top, patch->left, view->shape[0], view->shape[1])) {
        patch->bottom = patch->top + view->shape[0], patch->right = patch->left + view->shape[1];
        return 1;
    }
    PyBuffer_Release(view);
    PyErr_SetString(PyExc_ValueError, "a patch is a 2-D array of colours, within the sites");
    return 0;
}

static PyObject *start(PyObject *self, PyObject *arguments) {
    Patch patch = {0};
    if (!open_patch((Sites *)self, &patch, arguments)) return NULL;
    show((Sites *)self, &patch);
    PyBuffer_Release(&patch.colours);
    return Py_BuildValue("");
}

static PyObject *as_result(const Patch *patch) {
    Py_ssize_t size = patch->turn_count * sizeof(Turns);
    PyObject *turns = PyBytes_FromStringAndSize((const char *)patch->turns, size);
    return Py_BuildValue("N(ii)", turns, patch->most[GENERAL], patch->most[RED]);
}

static PyObject *follow(PyObject *self, PyObject *arguments) {
    Patch patch = {0};
    if (!open_patch((Sites *)self, &patch, arguments)) return NULL;
    size_t height = patch.bottom - patch.top, width = patch.right - patch.left;
    PyThreadState *waiting = height * width >= WORTH_A_THREAD ? PyEval_SaveThread() : NULL;
    patch.turns = malloc((height * (width / BLOCK + 2) + 1) * sizeof(Turns));
    int ok = patch.turns && show((Sites *)self, &patch);
    if (waiting) PyEval_RestoreThread(waiting);
    PyBuffer_Release(&patch.colours);
    PyObject *result = ok ? as_result(&patch) : PyErr_NoMemory();
    free(patch.turns);
    return result;
}

static PyObject *forget(PyObject *self, PyObject *record) {
    Sites *sites = (Sites *)self;
    char *bytes;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(record, &bytes, &size) < 0) return NULL;
    for (size_t at = 0; at + sizeof(Turns) <= (size_t)size; at += sizeof(Turns)) {
        Turns turns;
        memcpy(&turns, bytes + at, sizeof turns);
        if (turns.block >= (size_t)(sites->rows * sites->blocks_across) ||
            !sites->tallies[turns.block])
            return PyErr_Format(PyExc_ValueError, "these are the turns of other sites");
        const Tally *soon = sites->tallies[turns.block + FAR_AHEAD];
        for (int kind = 0; kind < sites->kinds; kind++) {
            Tally *tally = &sites->tallies[turns.block][kind];
            if (soon) PREFETCH(soon[kind].count), PREFETCH(&soon[kind].flashing);
            if (!turns.turned[kind]) continue;
            uncount_turns(tally, turns.turned[kind]);
            if (tally->flashing) recount(sites, kind, tally);
        }
    }
    return Py_BuildValue("");
}

static PyObject *flashing(PyObject *self, PyObject *unused) {
    (void)unused;
    const Sites *sites = (Sites *)self;
    return Py_BuildValue("nn", sites->flashing[GENERAL], sites->flashing[RED]);
}

static PyObject *directions(PyObject *self, PyObject *arguments) {
    const Sites *sites = (Sites *)self;
    Py_ssize_t top, left, height, width;
    int kind;
    if (!PyArg_ParseTuple(arguments, "innnn", &kind, &top, &left, &height, &width)) return NULL;
    if (kind < 0 || kind >= sites->kinds || !lies_within(sites, top, left, height, width))
        return PyErr_Format(PyExc_ValueError, "expected a kind and a box within the sites");
    PyObject *result = PyBytes_FromStringAndSize(NULL, height * width);
    if (!result) return NULL;
    char *out = memset(PyBytes_AsString(result), 0, height * width);
    for (Py_ssize_t row = 0; row < height; row++)
        for (Py_ssize_t column = left - left % BLOCK; column < left + width; column += BLOCK) {
            size_t block = (top + row) * sites->blocks_across + column / BLOCK;
            if (!sites->tallies[block] || !sites->tallies[block][kind].flashing) continue;
            const Tally *tally = &sites->tallies[block][kind];
            int8_t ways[BLOCK];
            for (int i = 0; i < BLOCK; i++)
                ways[i] = tally->direction[i] & -(tally->count[i] >= TOO_MANY_TRANSITIONS);
            Py_ssize_t from = Py_MAX(column, left), to = Py_MIN(column + BLOCK, left + width);
            char *target = out + row * width + (from - left);
            if (to - from == BLOCK)
                memcpy(target, ways, BLOCK);
            else
                memcpy(target, ways + (from - column), to - from);
        }
    return result;
}

static void set_lights(Sites *sites, const uint8_t *palette, Py_ssize_t colours) {
    static const uint8_t red[4] = {255, 0, 0, 255};
    sites->pure_red = light_of(sites, red);
    sites->site_bytes = colours ? 1 : 4;
    for (Py_ssize_t index = 0; index < colours; index++)
        sites->lights[index] = light_of(sites, palette + 4 * index);
}

static PyObject *new_sites(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    int rows, columns, sees_red;
    unsigned char page;
    PyObject *palette, *linear;
    if (!PyArg_ParseTuple(arguments, "iiSpbS", &rows, &columns, &palette, &sees_red, &page,
                          &linear))
        return NULL;
    if (rows < 1 || columns < 1 || PyBytes_Size(palette) > 4 * 256 ||
        PyBytes_Size(linear) != 256 * sizeof(float))
        return PyErr_Format(PyExc_ValueError, "expected some sites, a palette and 256 levels");
    Sites *sites = (Sites *)PyType_GenericAlloc(type, 0);
    if (!sites) return NULL;
    sites->page = page, sites->kinds = sees_red ? KINDS : 1;
    memcpy(sites->linear, PyBytes_AsString(linear), sizeof sites->linear);
    set_lights(sites, (uint8_t *)PyBytes_AsString(palette), PyBytes_Size(palette) / 4);
    sites->rows = rows, sites->columns = columns, sites->blocks_across = (columns - 1) / BLOCK + 1;
    sites->shown = calloc(rows, sites->blocks_across * BLOCK * sites->site_bytes);
    sites->tallies = calloc((size_t)rows + FAR_AHEAD, sites->blocks_across * sizeof(Tally *));
    if (sites->shown && sites->tallies) return (PyObject *)sites;
    Py_DECREF(sites);
    return PyErr_NoMemory();
}

static void free_sites(PyObject *self) {
    Sites *sites = (Sites *)self;
    PyObject *type = (PyObject *)Py_TYPE(self);
    Py_ssize_t blocks = sites->tallies ? sites->rows * sites->blocks_across : 0;
    for (Py_ssize_t block = 0; block < blocks; block++) free(sites->tallies[block]);
    free(sites->tallies);
    free(sites->shown);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyMethodDef methods[] = {
    {"start", start, METH_VARARGS, NULL},
    {"follow", follow, METH_VARARGS, NULL},
    {"forget", forget, METH_O, NULL},
    {"flashing", flashing, METH_NOARGS, NULL},
    {"directions", directions, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot type_slots[] = {
    {Py_tp_new, new_sites}, {Py_tp_dealloc, free_sites}, {Py_tp_methods, methods}, {0, NULL}};

static PyType_Spec spec = {"render.flash._sites.Sites", sizeof(Sites), 0, Py_TPFLAGS_DEFAULT,
                           type_slots};

static int choose_loop(PyObject *module) {
#ifdef MAY_HAVE_AVX2
    if (has_avx2()) show = show_with_avx2;
#endif
    const char *name = show == show_portably ? "portable" : "AVX2";
    return PyModule_AddStringConstant(module, "INSTRUCTION_SET", name);
}

static int add_type(PyObject *module) {
    PyObject *type = PyType_FromSpec(&spec);
    int status = PyModule_AddObjectRef(module, "Sites", type);
    Py_XDECREF(type);
    return status;
}

static PyModuleDef_Slot slots[] = {{Py_mod_exec, choose_loop}, {Py_mod_exec, add_type}, LAST_SLOTS};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_sites", .m_slots = slots};

PyMODINIT_FUNC PyInit__sites(void) { return PyModuleDef_Init(&definition); }
