/* Sets up Python's C API for every extension module. Include this first.
 *
 * With a GIL, one build serves every Python from 3.11 on. Free-threaded Python has no such ABI, and
 * turns its GIL on for any module that does not declare itself safe. So a module writes its globals
 * only as it loads, and borrows no reference from a container that another thread could change.
 */
#ifndef GRIDREEL_CORE_H
#define GRIDREEL_CORE_H

/* On Windows the build defines Py_GIL_DISABLED, and pyconfig.h picks a DLL by Py_LIMITED_API. */
#ifndef _WIN32
#include <pyconfig.h>
#endif

#ifdef Py_GIL_DISABLED
#define LAST_SLOTS {Py_mod_gil, Py_MOD_GIL_NOT_USED}, {0, NULL}
#else
#define Py_LIMITED_API 0x030B0000
#define LAST_SLOTS {0, NULL}
#endif

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#ifndef Py_BEGIN_CRITICAL_SECTION2 /* Where this is missing, the GIL does the locking. */
#define Py_BEGIN_CRITICAL_SECTION2(one, other) {
#define Py_END_CRITICAL_SECTION2() }
#endif

#endif
