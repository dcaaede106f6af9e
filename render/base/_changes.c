/* Finding what changed, at the speed of memory. changes.py has the plain twins. */
#include "../../solvers/native/core.h"

#include <string.h>

typedef struct {
    Py_ssize_t top, bottom, left, right; /* Rows, and bytes along a row. */
} Span;

static const char *row_of(const Py_buffer *array, Py_ssize_t row) {
    return (const char *)array->buf + row * array->strides[0];
}

static Span differing(const Py_buffer *one, const Py_buffer *other) {
    Py_ssize_t length = one->shape[1] * one->itemsize;
    Span span = {0, 0, length, 0};
    for (Py_ssize_t row = 0; row < one->shape[0]; row++) {
        const char *a = row_of(one, row), *b = row_of(other, row);
        if (!memcmp(a, b, length)) continue;
        if (!span.bottom) span.top = row;
        span.bottom = row + 1;
        Py_ssize_t left = 0, right = length;
        while (left < span.left && a[left] == b[left]) left++;
        while (right > span.right && a[right - 1] == b[right - 1]) right--;
        span.left = left, span.right = right;
    }
    return span;
}

static int has_whole_rows(const Py_buffer *array) {
    return array->shape[1] < 2 || array->strides[1] == array->itemsize;
}

static PyObject *copy_changes(Py_buffer *kept, const Py_buffer *new) {
    Py_ssize_t size = kept->itemsize;
    if (kept->ndim != 2 || new->ndim != 2 || kept->shape[0] != new->shape[0] ||
        kept->shape[1] != new->shape[1] || size != new->itemsize)
        return PyErr_Format(PyExc_ValueError, "expected two 2-D arrays of one shape and type");
    if (!has_whole_rows(kept) || !has_whole_rows(new)) Py_RETURN_NONE;
    Span span = differing(kept, new);
    if (!span.bottom) return Py_BuildValue("iiii", 0, 0, 0, 0);
    for (Py_ssize_t row = span.top; row < span.bottom; row++)
        memmove((char *)row_of(kept, row) + span.left, row_of(new, row) + span.left,
                span.right - span.left);
    Py_ssize_t left = span.left / size, right = (span.right + size - 1) / size;
    return Py_BuildValue("nnnn", span.top, left, span.bottom - span.top, right - left);
}

static PyObject *catch_up(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *arrays[2], *box = NULL;
    Py_buffer kept, new;
    if (!PyArg_UnpackTuple(arguments, "catch_up", 2, 2, &arrays[0], &arrays[1])) return NULL;
    if (PyObject_GetBuffer(arrays[0], &kept, PyBUF_STRIDED) < 0) return NULL;
    if (PyObject_GetBuffer(arrays[1], &new, PyBUF_STRIDED_RO) == 0) {
        box = copy_changes(&kept, &new);
        PyBuffer_Release(&new);
    }
    PyBuffer_Release(&kept);
    return box;
}

/* Only identity is compared, so no Python code runs that could change either dict. */
static PyObject *compare_dicts(PyObject *kept, PyObject *new) {
    PyObject *old_key, *old_value, *key, *value;
    if (PyDict_Size(new) < PyDict_Size(kept)) Py_RETURN_NONE;
    PyObject *keys = PyList_New(0);
    Py_ssize_t old_place = 0, place = 0;
    while (keys && PyDict_Next(new, &place, &key, &value)) {
        int is_old = PyDict_Next(kept, &old_place, &old_key, &old_value);
        if (is_old && key != old_key) {
            Py_DECREF(keys);
            Py_RETURN_NONE;
        }
        if ((!is_old || value != old_value) && PyList_Append(keys, key) < 0) Py_CLEAR(keys);
    }
    return keys;
}

static PyObject *touched_keys(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *kept, *new, *keys;
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyDict_Type, &kept, &PyDict_Type, &new)) return NULL;
    Py_BEGIN_CRITICAL_SECTION2(kept, new);
    keys = compare_dicts(kept, new);
    Py_END_CRITICAL_SECTION2();
    return keys;
}

static PyMethodDef methods[] = {
    {"catch_up", catch_up, METH_VARARGS,
     "catch_up(kept, new): copies what differs and gives its box, if rows are contiguous."},
    {"touched_keys", touched_keys, METH_VARARGS,
     "touched_keys(kept, new): keys that were added or given another object, if none moved."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef_Slot slots[] = {LAST_SLOTS};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_changes", .m_methods = methods, .m_slots = slots};

PyMODINIT_FUNC PyInit__changes(void) { return PyModuleDef_Init(&definition); }
