/* Decodes and draws a well-formed GIF frame. gif.py falls back to Pillow for anything unusual.
 *
 * Every string in the LZW dictionary is already somewhere in the output, so an entry stores only
 * its start and length, and decoding a code takes a single copy.
 */
#include "../../solvers/native/core.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CODE_BITS = 12, MAX_CODES = 1 << MAX_CODE_BITS, SHORT_COPY = 16 };

typedef struct {
    const uint8_t *next, *end;
    unsigned left_in_block;
    uint32_t pending;
    int pending_bits;
} Input;

typedef struct {
    uint32_t start, length;
} String;

/* Returns the next code, or -1 if the data has ended. */
static inline int read_code(Input *in, int bits) {
    while (in->pending_bits < bits) {
        if (!in->left_in_block && (in->next == in->end || !(in->left_in_block = *in->next++)))
            return -1;
        if (in->next == in->end) return -1;
        in->pending |= (uint32_t)*in->next++ << in->pending_bits;
        in->pending_bits += 8, in->left_in_block--;
    }
    int code = in->pending & ((1u << bits) - 1);
    in->pending >>= bits, in->pending_bits -= bits;
    return code;
}

/* Returns whether the codes gave exactly `count` indices. `out` needs SHORT_COPY spare bytes. */
static int decode(Input in, int colour_bits, uint8_t *out, uint32_t count) {
    String strings[MAX_CODES], previous = {0, 0};
    const int clear = 1 << colour_bits;
    int bits = colour_bits + 1, next_code = clear + 2;
    for (uint32_t done = 0; done < count; done += previous.length) {
        int code = read_code(&in, bits);
        if (code == clear) {
            bits = colour_bits + 1, next_code = clear + 2, previous.length = 0;
            continue;
        }
        if (previous.length && next_code < MAX_CODES) {
            strings[next_code++] = (String){previous.start, previous.length + 1};
            bits += next_code == 1 << bits && bits < MAX_CODE_BITS;
        }
        if (code < 0 || code == clear + 1 || code >= next_code) return 0;
        previous = (String){done, code < clear ? 1 : strings[code].length};
        if (previous.length > count - done) return 0;
        if (code < clear) {
            out[done] = (uint8_t)code;
            continue;
        }
        /* The newest string ends with this one's first index, so copy the last byte separately. */
        const uint8_t *from = out + strings[code].start;
        uint32_t most = previous.length - 1;
        if (most <= SHORT_COPY) memmove(out + done, from, SHORT_COPY);
        else memcpy(out + done, from, most);
        out[done + most] = from[most];
    }
    return 1;
}

static void paint(const Py_buffer *area, const uint8_t *indices, const uint32_t *colours,
                  int transparent) {
    Py_ssize_t width = area->shape[1];
    for (Py_ssize_t row = 0; row < area->shape[0]; row++, indices += width) {
        uint32_t *pixels = (uint32_t *)((char *)area->buf + row * area->strides[0]);
        if (transparent < 0)
            for (Py_ssize_t x = 0; x < width; x++) pixels[x] = colours[indices[x]];
        else
            for (Py_ssize_t x = 0; x < width; x++)
                if (indices[x] != transparent) pixels[x] = colours[indices[x]];
    }
}

static int draw_on(const Py_buffer *area, const uint8_t *data, Py_ssize_t size,
                   const uint32_t *colours, int transparent) {
    if (area->ndim != 2 || area->itemsize != 4 || area->strides[1] != 4 || area->len >> 30) return 0;
    if (size < 2 || data[0] < 2 || data[0] > 8) return 0;
    uint32_t count = (uint32_t)(area->len / 4);
    uint8_t *indices = malloc(count + SHORT_COPY);
    int drawn = indices && decode((Input){data + 1, data + size, 0, 0, 0}, data[0], indices, count);
    if (drawn) paint(area, indices, colours, transparent);
    free(indices);
    return drawn;
}

static PyObject *draw(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *array, *data, *palette;
    uint32_t colours[256];
    int transparent, drawn;
    Py_buffer area;
    if (!PyArg_ParseTuple(arguments, "OSSi", &array, &data, &palette, &transparent)) return NULL;
    if (PyBytes_Size(palette) != sizeof colours)
        return PyErr_Format(PyExc_ValueError, "expected 256 colours of 4 bytes");
    memcpy(colours, PyBytes_AsString(palette), sizeof colours);
    if (PyObject_GetBuffer(array, &area, PyBUF_STRIDED) < 0) return NULL;
    const uint8_t *bytes = (const uint8_t *)PyBytes_AsString(data);
    Py_ssize_t size = PyBytes_Size(data);
    Py_BEGIN_ALLOW_THREADS
    drawn = draw_on(&area, bytes, size, colours, transparent);
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&area);
    return PyBool_FromLong(drawn);
}

static PyMethodDef methods[] = {
    {"draw", draw, METH_VARARGS,
     "draw(area, data, colours, transparent): False, with the area untouched, if it could not."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef_Slot slots[] = {LAST_SLOTS};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_gif", .m_methods = methods, .m_slots = slots};

PyMODINIT_FUNC PyInit__gif(void) { return PyModuleDef_Init(&definition); }
