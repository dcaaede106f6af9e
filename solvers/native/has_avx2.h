/* Detects whether this x86-64 processor and its operating system allow AVX2. The check is slow in a
 * virtual machine. It avoids __builtin_cpu_supports, which MSVC lacks and which needs a library
 * that zig lacks. */

#include <immintrin.h>

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

static void cpu_features(int leaf, int registers[4]) {
#ifdef _MSC_VER
    __cpuidex(registers, leaf, 0);
#else
    __cpuid_count(leaf, 0, registers[0], registers[1], registers[2], registers[3]);
#endif
}

#if defined(__GNUC__) || defined(__clang__)
__attribute__((target("xsave")))
#endif
static int system_saves_wide_registers(void) { return (_xgetbv(0) & 6) == 6; }

static int has_avx2(void) {
#if defined(_WIN32) && defined(__GNUC__) && !defined(__clang__)
    return 0; /* GCC misaligns its stack for wide registers on Windows. */
#endif
    enum { OSXSAVE_AND_AVX = 3 << 27, HAS_AVX2 = 1 << 5 };
    int highest[4], basic[4], extended[4];
    cpu_features(0, highest);
    cpu_features(1, basic);
    cpu_features(7, extended);
    return highest[0] >= 7 && (basic[2] & OSXSAVE_AND_AVX) == OSXSAVE_AND_AVX &&
           extended[1] & HAS_AVX2 && system_saves_wide_registers();
}
