/* Day 20 and Life on bit-packed cells. This file is the module; the headers do the work. */

#include "core.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "rows.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include "rows_avx2.h"
#elif defined(__aarch64__) || defined(_M_ARM64)
#include "rows_neon.h"
#else
static const Loops *fastest_loops(void) { return &PORTABLE; }
#endif

#include "bands.h"
#include "tiles.h"

enum { BACKGROUNDS = 2 };

static const Loops *fastest; /* Detected once, since that is slow in a virtual machine. */

#define BOX_FIELDS(box) &(box).top, &(box).left, &(box).height, &(box).width

/* These three return whether a buffer from Python has the stated size and layout. */
static int fits_frame(const Py_buffer *bits, Box frame) {
    return frame.height > 0 && frame.width > 0 && frame.left % 8 == 0 && frame.width % 8 == 0 &&
           bits->len % frame.height == 0 && bits->len / frame.height == frame.width / 8;
}

static int fits_tiles(const Py_buffer *tiles) {
    return tiles->len % sizeof(Tile) == 0 && (uintptr_t)tiles->buf % sizeof(Word) == 0;
}

static int fits_counts(const Py_buffer *counts, Box blocks, Py_ssize_t side) {
    return side > 0 && blocks.height % side == 0 && blocks.width % side == 0 &&
           counts->len ==
               blocks.height / side * (blocks.width / side) * (Py_ssize_t)sizeof(int64_t);
}

static PyObject *size_error(void) {
    PyErr_SetString(PyExc_ValueError, "an array does not have the size that was stated");
    return NULL;
}

static PyObject *tabulate(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *rules;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "y#", &rules, &size))
        return NULL;
    if (size != BACKGROUNDS * RULE_LENGTH)
        return size_error();
    PyObject *tables = PyBytes_FromStringAndSize(NULL, BACKGROUNDS * sizeof(Tables));
    for (int i = 0; tables && i < BACKGROUNDS; i++)
        fill_tables((Tables *)PyBytes_AsString(tables) + i,
                    (const uint8_t *)rules + i * RULE_LENGTH);
    return tables;
}

/* Converts a tuple (tables, backgrounds, whether to use SIMD) to Steps, for PyArg_ParseTuple. */
static int read_steps(PyObject *tuple, void *steps) {
    const char *tables, *backgrounds;
    Py_ssize_t size, count;
    int simd;
    if (!PyArg_Parse(tuple, "(y#y#p)", &tables, &size, &backgrounds, &count, &simd))
        return 0;
    if (size != BACKGROUNDS * sizeof(Tables))
        return size_error() != NULL;
    *(Steps *)steps = (Steps){simd ? fastest : &PORTABLE, (const Tables *)tables,
                              (const uint8_t *)backgrounds, count};
    return 1;
}

static PyObject *as_tuple(Stats stats) {
    const Box box = stats.box;
    return Py_BuildValue("(nnnn)n", box.top, box.left, box.height, box.width, stats.population);
}

static PyObject *advance(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer source, target;
    Box frame, band;
    Stats stats = {{0, 0, 0, 0}, 0};
    Steps steps;
    int done = 0;
    if (!PyArg_ParseTuple(args, "y*(nnnn)w*(nnnn)O&", &source, BOX_FIELDS(frame), &target,
                          BOX_FIELDS(band), read_steps, &steps))
        return NULL;
    const int fits = fits_frame(&source, frame) && fits_frame(&target, band);
    if (fits) {
        Py_BEGIN_ALLOW_THREADS
        done = run_pass(&(Board){source.buf, frame}, &(Board){target.buf, band}, &steps, &stats);
        Py_END_ALLOW_THREADS
    }
    PyBuffer_Release(&source);
    PyBuffer_Release(&target);
    if (!done)
        return fits ? PyErr_NoMemory() : size_error();
    return as_tuple(stats);
}

static PyObject *advance_tiles(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer tiles;
    Steps steps;
    if (!PyArg_ParseTuple(args, "y*O&", &tiles, read_steps, &steps))
        return NULL;
    Plane plane = {NULL, 0, 0, 0, NULL};
    Stats stats = {{0, 0, 0, 0}, 0};
    Py_ssize_t kept = -1;
    const int fits = fits_tiles(&tiles);
    Py_BEGIN_ALLOW_THREADS if (fits && fill_plane(&plane, tiles.buf, tiles.len / sizeof(Tile)) &&
                               step_plane(&plane, &steps)) kept = gather_tiles(&plane, &stats);
    Py_END_ALLOW_THREADS
    PyBuffer_Release(&tiles);
    PyObject *result = NULL;
    if (kept >= 0)
        result = Py_BuildValue("y#N", plane.slots, kept * (Py_ssize_t)sizeof(Tile),
                               as_tuple(stats));
    free(plane.slots);
    free(plane.index);
    return kept >= 0 ? result : fits ? PyErr_NoMemory() : size_error();
}

static PyObject *count_blocks(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer source, counts;
    Box frame, blocks;
    Py_ssize_t side;
    int done = 0;
    if (!PyArg_ParseTuple(args, "y*(nnnn)w*(nnnn)n", &source, BOX_FIELDS(frame), &counts,
                          BOX_FIELDS(blocks), &side))
        return NULL;
    const int fits = fits_frame(&source, frame) && fits_counts(&counts, blocks, side);
    if (fits) {
        Py_BEGIN_ALLOW_THREADS
        done = add_blocks(&(Board){source.buf, frame}, blocks, side, counts.buf);
        Py_END_ALLOW_THREADS
    }
    PyBuffer_Release(&source);
    PyBuffer_Release(&counts);
    return done ? Py_NewRef(Py_None) : fits ? PyErr_NoMemory() : size_error();
}

static PyObject *count_tiles(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer tiles, counts;
    Box blocks;
    Py_ssize_t side;
    if (!PyArg_ParseTuple(args, "y*w*(nnnn)n", &tiles, &counts, BOX_FIELDS(blocks), &side))
        return NULL;
    const int fits = fits_tiles(&tiles) && fits_counts(&counts, blocks, side);
    int done = fits;
    for (size_t i = 0; done && i < tiles.len / sizeof(Tile); i++) {
        const Board board = as_board((const Tile *)tiles.buf + i);
        done = add_blocks(&board, blocks, side, counts.buf);
    }
    PyBuffer_Release(&tiles);
    PyBuffer_Release(&counts);
    return done ? Py_NewRef(Py_None) : fits ? PyErr_NoMemory() : size_error();
}

static PyMethodDef methods[] = {
    {"tabulate", tabulate, METH_VARARGS,
     "tabulate(rules) -> tables\n\nReturn look-up tables for the two backgrounds' rules."},
    {"advance", advance, METH_VARARGS,
     "advance(source, frame, target, band, (tables, backgrounds, simd)) -> box, population\n\n"
     "Fill the target with that band of the source, after one step for each background."},
    {"advance_tiles", advance_tiles, METH_VARARGS,
     "advance_tiles(tiles, (tables, backgrounds, simd)) -> tiles, (box, population)\n\n"
     "Return the tiles that are not empty after one step for each background."},
    {"count_blocks", count_blocks, METH_VARARGS,
     "count_blocks(source, frame, counts, blocks, side)\n\n"
     "Add the set cells in each side x side block of a box to its int64 count."},
    {"count_tiles", count_tiles, METH_VARARGS,
     "count_tiles(tiles, counts, blocks, side)\n\n"
     "Add the tiles' set cells in each side x side block of a box to its int64 count."},
    {NULL, NULL, 0, NULL},
};

static int prepare(PyObject *module) {
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 0; bit < 8; bit++)
            unpacked_bits[byte][bit] = byte >> bit & 1;
    fastest = fastest_loops();
    return PyModule_AddStringConstant(module, "INSTRUCTION_SET", fastest->name);
}

static PyModuleDef_Slot slots[] = {{Py_mod_exec, prepare}, LAST_SLOTS};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_day20", .m_methods = methods, .m_slots = slots};

PyMODINIT_FUNC PyInit__day20(void) { return PyModuleDef_Init(&definition); }
