/* The loops of rows.h for 64-bit ARM, all of which has NEON. They work on 16 bytes at once. */

#include <arm_neon.h>

/* Each byte's cells, shifted by one to the right and to the left. */
typedef struct {
    uint8x16_t early, late;
} Shifted;

static inline Shifted shifted(const uint8_t *at) {
    const uint8x16_t cells = vld1q_u8(at);
    return (Shifted){vsriq_n_u8(vshlq_n_u8(cells, 1), vld1q_u8(at - 1), 7),
                   vsliq_n_u8(vshrq_n_u8(cells, 1), vld1q_u8(at + 1), 7)};
}

/* Returns the cell at `bit` and its two neighbours, as a number from 0 to 7. */
static inline uint8x16_t three_cells(Shifted row, int bit) {
    const int8x16_t shift = vdupq_n_s8((int8_t)(bit < 6 ? -bit : 2 - bit));
    return vandq_u8(vshlq_u8(bit < 6 ? row.early : row.late, shift), vdupq_n_u8(7));
}

/* The six lower cells pick a byte of the rule in one instruction, and the three above a bit. */
static void step_row_neon(const Tables *tables, const uint8_t *above, const uint8_t *center,
                          const uint8_t *below, uint8_t *out, Py_ssize_t bytes) {
    uint8x16x4_t sixes;
    for (int i = 0; i < 4; i++)
        sixes.val[i] = vld1q_u8(tables->sixes + 16 * i);
    for (Py_ssize_t x = 0; x < bytes; x += 16) {
        const Shifted top = shifted(above + x), middle = shifted(center + x);
        const Shifted bottom = shifted(below + x);
        uint8x16_t result = vdupq_n_u8(0);
        for (int bit = 7; bit >= 0; bit--) {
            const uint8x16_t six =
                vsliq_n_u8(three_cells(middle, bit), three_cells(bottom, bit), 3);
            const int8x16_t down = vnegq_s8(vreinterpretq_s8_u8(three_cells(top, bit)));
            /* Shift the result left by one, and put the entry in its lowest bit. */
            result = vsliq_n_u8(vshlq_u8(vqtbl4q_u8(sixes, six), down), result, 1);
        }
        vst1q_u8(out + x, result);
    }
}

DEFINE_STEP_ROWS(step_rows_neon, step_row_neon)

static const Loops *fastest_loops(void) {
    static const Loops with_neon = {"NEON", step_rows_neon, step_life_portable};
    return &with_neon;
}
