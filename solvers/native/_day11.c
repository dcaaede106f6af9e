/* Day 11 with a queue of flashes. An octopus is queued at the one moment that its energy passes 9,
 * so no flash is searched for twice, and a step's cost is its cells plus its flashes. */

#include "core.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FULL = 9, FLASH = 10, CELLS_IN_CACHE = 1 << 15 };

/* The grid has a one-cell border, so that every octopus has eight neighbours. A border cell is
 * cleared before each step and gains 4 at most, so it never flashes. */
typedef struct {
    uint8_t *cells;
    size_t size, stride;
    size_t first, end; /* From the first octopus to just past the last. */
    uint32_t *queue;
} Cavern;

static void clear_border(const Cavern *cavern) {
    uint8_t *cells = cavern->cells;
    const size_t stride = cavern->stride, end = cavern->end;
    memset(cells, 0, cavern->first);
    for (size_t at = 2 * stride; at < end; at += stride)
        cells[at - 1] = cells[at] = 0;
    memset(cells + end, 0, cavern->size - end);
}

/* Checks the grid, clears its border and allocates the queue, which the caller frees. On failure
 * the queue is NULL, and an exception is set. */
static Cavern open_cavern(const Py_buffer *grid, Py_ssize_t stride) {
    if (stride < 3 || grid->len % stride || grid->len / stride < 3 ||
        (size_t)grid->len > Py_MIN(UINT32_MAX, SIZE_MAX / sizeof(uint32_t))) {
        PyErr_SetString(PyExc_ValueError, "the grid is empty, ragged or too large");
        return (Cavern){.queue = NULL};
    }
    const size_t size = grid->len;
    const Cavern cavern = {grid->buf, size, stride, .first = stride + 1, .end = size - stride - 1,
                           .queue = malloc(size * sizeof(uint32_t))};
    if (!cavern.queue)
        PyErr_NoMemory();
    clear_border(&cavern);
    return cavern;
}

/* Adds 1 to a range of cells, and starts a new queue of those that flash. Returns its length. */
static size_t charge(const Cavern *cavern, size_t from, size_t to) {
    uint8_t *cells = cavern->cells;
    size_t length = 0;
    for (size_t at = from; at < to; at++)
        cells[at]++;
    for (uint8_t *at = cells + from; (at = memchr(at, FLASH, cells + to - at)); at++)
        cavern->queue[length++] = (uint32_t)(at - cells);
    return length;
}

/* Flashes the queue from `head` to `length`: one wave. Returns the queue's new length. */
static size_t flash(const Cavern *cavern, size_t head, size_t length) {
    uint8_t *cells = cavern->cells;
    uint32_t *queue = cavern->queue;
    const size_t stride = cavern->stride, wave_end = length;
    for (; head < wave_end; head++) {
        const size_t at = queue[head], up = at - stride, down = at + stride;
        const size_t around[8] = {up - 1, up, up + 1, at - 1, at + 1, down - 1, down, down + 1};
        uint8_t raised[8];
        for (int i = 0; i < 8; i++)
            raised[i] = ++cells[around[i]];
        for (int i = 0; i < 8; i++) { /* Without a branch, which no CPU could predict. */
            queue[length] = (uint32_t)around[i];
            length += raised[i] == FLASH;
        }
    }
    return length;
}

/* Runs one step and returns the number of flashes. Their order does not matter, so each range's
 * flashes are followed to their end, even into other ranges, while its cells are still cached. */
static size_t step(const Cavern *cavern) {
    const size_t first = cavern->first, end = cavern->end;
    uint8_t *cells = cavern->cells;
    size_t flashes = 0;
    for (size_t from = first; from < end; from += CELLS_IN_CACHE) {
        size_t length = charge(cavern, from, Py_MIN(from + CELLS_IN_CACHE, end));
        for (size_t head = 0; head < length;) {
            const size_t wave_end = length;
            length = flash(cavern, head, length);
            head = wave_end;
        }
        flashes += length;
    }
    for (size_t at = first; at < end; at++)
        cells[at] = cells[at] > FULL ? 0 : cells[at];
    clear_border(cavern);
    return flashes;
}

static PyObject *run(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer grid, checkpoint;
    Py_ssize_t stride, steps, done = 0;
    if (!PyArg_ParseTuple(args, "w*nny*", &grid, &stride, &steps, &checkpoint))
        return NULL;
    const Cavern cavern = open_cavern(&grid, stride);
    PyObject *result = NULL;
    if (cavern.queue) {
        const size_t octopuses = (cavern.size / stride - 2) * (stride - 2);
        unsigned long long total = 0;
        Py_BEGIN_ALLOW_THREADS
        for (int should_stop = 0; done < steps && !should_stop; done++) {
            const size_t flashes = step(&cavern);
            total += flashes;
            if (checkpoint.len == grid.len)
                should_stop = flashes == octopuses || !memcmp(grid.buf, checkpoint.buf, grid.len);
        }
        Py_END_ALLOW_THREADS
        result = Py_BuildValue("nK", done, total);
    }
    free(cavern.queue);
    PyBuffer_Release(&grid);
    PyBuffer_Release(&checkpoint);
    return result;
}

static PyObject *number_waves(PyObject *Py_UNUSED(module), PyObject *args) {
    Py_buffer grid, waves;
    Py_ssize_t stride;
    if (!PyArg_ParseTuple(args, "w*nw*", &grid, &stride, &waves))
        return NULL;
    const Cavern cavern = open_cavern(&grid, stride);
    PyObject *result = NULL;
    if (waves.len / (Py_ssize_t)sizeof(int32_t) != grid.len) {
        PyErr_SetString(PyExc_ValueError, "the waves are not the size of the grid");
    } else if (cavern.queue) {
        Py_BEGIN_ALLOW_THREADS
        size_t head = 0, length = charge(&cavern, cavern.first, cavern.end);
        for (int32_t wave = 1; head < length; wave++) {
            const size_t wave_end = length;
            length = flash(&cavern, head, length);
            for (; head < wave_end; head++)
                ((int32_t *)waves.buf)[cavern.queue[head]] = wave;
        }
        Py_END_ALLOW_THREADS
        result = Py_NewRef(Py_None);
    }
    free(cavern.queue);
    PyBuffer_Release(&grid);
    PyBuffer_Release(&waves);
    return result;
}

static PyMethodDef methods[] = {
    {"run", run, METH_VARARGS,
     "run(grid, stride, steps, checkpoint) -> (steps done, flashes)\n\n"
     "Step the grid in place. Given a checkpoint of its size, stop there or when all flash."},
    {"number_waves", number_waves, METH_VARARGS,
     "number_waves(grid, stride, waves)\n\n"
     "Write the wave of each flash of the next step to the int32 array. The grid is overwritten."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef_Slot slots[] = {LAST_SLOTS};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_day11", .m_methods = methods, .m_slots = slots};

PyMODINIT_FUNC PyInit__day11(void) { return PyModuleDef_Init(&definition); }
