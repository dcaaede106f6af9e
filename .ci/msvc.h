/* Makes clang as like MSVC as it can be, for the C that follows. The system's headers need the GNU
 * dialect, so they are all read first. */
#include "solvers/native/core.h"

#include <immintrin.h>
#include <intrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#undef __GNUC__
#undef __clang__
#undef __x86_64__
#undef __SSE2__
#undef __AVX2__
#undef __SIZEOF_INT128__
#define _MSC_VER 1930
#define __INTRIN_H /* Or clang would now declare the intrinsics a second time. */

#pragma GCC poison __attribute__ __attribute __extension__ __typeof__ __auto_type __asm__ __asm
#pragma GCC poison __int128 __int128_t __uint128_t __restrict__ __inline__ __thread ssize_t _Atomic
