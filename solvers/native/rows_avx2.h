/* The loops of rows.h for x86-64 processors that have AVX2, which is detected at run time. */

#include <immintrin.h>

#include "has_avx2.h"

#if defined(_MSC_VER) && !defined(__clang__)
#define AVX2
#define UNROLLED
#else
#define AVX2 __attribute__((target("avx2")))
#define UNROLLED _Pragma("GCC unroll 8")
#endif

/* These work on 32 bytes of a row at once. Their comments describe one byte. */

AVX2 static inline __m256i load(const uint8_t *at) { return _mm256_loadu_si256((const void *)at); }

AVX2 static inline __m256i bit_or(__m256i a, __m256i b) { return _mm256_or_si256(a, b); }

AVX2 static inline __m256i masked(__m256i cells, int mask) {
    return _mm256_and_si256(cells, _mm256_set1_epi8((char)mask));
}

/* Returns the cell at `bit`, which may lie just outside the byte, as the top bit. */
AVX2 static inline __m256i as_top_bit(const uint8_t *at, int bit) {
    return _mm256_slli_epi64(load(at + (bit < 0 ? -1 : bit / 8)), 7 - (bit & 7));
}

/* Returns the pair of cells at `bit` and its two neighbours, as a number from 0 to 15. */
AVX2 static inline __m256i four_cells(const uint8_t *at, int bit) {
    const __m256i cells = load(at);
    if (bit == 0)
        return masked(bit_or(_mm256_add_epi64(cells, cells), _mm256_srli_epi64(load(at - 8), 63)),
                      15);
    if (bit == 6)
        return masked(bit_or(_mm256_srli_epi64(cells, 5), _mm256_slli_epi64(load(at + 8), 59)), 15);
    return masked(_mm256_srli_epi64(cells, bit - 1), 15);
}

AVX2 static inline __m256i look_up(const uint8_t table[16], __m256i index) {
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                               index);
}

/* A pair and the two cells under it are a square, which indexes four shuffles. The two cells
 * beside the square choose among the four bytes, and the three above pick a bit of that byte. */
AVX2 static void step_row_avx2(const Tables *tables, const uint8_t *above, const uint8_t *center,
                               const uint8_t *below, uint8_t *out, Py_ssize_t bytes) {
    static const uint8_t picks[2][16] = {
        {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128},
        {1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128},
    };
    for (Py_ssize_t x = 0; x < bytes; x += VECTOR) {
        const __m256i upper = load(center + x), lower = load(below + x);
        const __m256i squares[2] = { /* Those at bits 0 and 4, and those at bits 2 and 6. */
            bit_or(masked(upper, 0x33), masked(_mm256_slli_epi64(lower, 2), 0xCC)),
            bit_or(masked(_mm256_srli_epi64(upper, 2), 0x33), masked(lower, 0xCC)),
        };
        __m256i result = _mm256_setzero_si256();
        UNROLLED
        for (int bit = 0; bit < 8; bit++) {
            const int half = bit % 2, beside = half ? bit + 1 : bit - 1;
            const __m256i square = masked(_mm256_srli_epi64(squares[bit / 2 % 2], bit & 4), 15);
            const __m256i side = as_top_bit(center + x, beside);
            const __m256i corner = as_top_bit(below + x, beside);
            __m256i found[4];
            UNROLLED
            for (int i = 0; i < 4; i++)
                found[i] = look_up(tables->shuffles[half][i], square);
            const __m256i entries =
                _mm256_blendv_epi8(_mm256_blendv_epi8(found[0], found[1], side),
                                   _mm256_blendv_epi8(found[2], found[3], side), corner);
            const __m256i pick = look_up(picks[half], four_cells(above + x, bit - half));
            const __m256i is_lit = _mm256_cmpeq_epi8(_mm256_and_si256(entries, pick), pick);
            /* Averaging with 0 or 255 shifts a byte right and brings that bit in at the top. */
            result = _mm256_avg_epu8(result, is_lit);
        }
        _mm256_storeu_si256((void *)(out + x), result);
    }
}

DEFINE_STEP_ROWS(step_rows_avx2, step_row_avx2)

AVX2 DEFINE_STEP_LIFE(step_life_avx2)

static const Loops *fastest_loops(void) {
    static const Loops with_avx2 = {"AVX2", step_rows_avx2, step_life_avx2};
    return has_avx2() ? &with_avx2 : &PORTABLE;
}
