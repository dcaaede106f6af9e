/* One step of two bit-packed rows, in plain C. The leftmost of a byte's eight cells is its lowest
 * bit. */

#if !PY_LITTLE_ENDIAN
#error "Rows are read both as bytes and as words."
#endif

enum { RULE_LENGTH = 512, VECTOR = 32 };

typedef uint64_t Word;
#define EVERY_BYTE(byte) (0x0101010101010101ull * (byte))

/* A rule as look-up tables, one for each loop. Index bits run left to right, then downwards. */
typedef struct {
    /* Indexed by a square of 4x4 cells: the middle four's next state, in bits 0, 1, 4 and 5. */
    uint8_t squares[1 << 16];
    /* Indexed by the six cells of the lower two rows: one bit for each value of the row above. */
    uint8_t sixes[64];
    /* The same bits, indexed by which cell of a pair it is, then by the two cells beside the 2x2
     * square of the pair and the cells under it, then by that square. */
    uint8_t shuffles[2][4][16];
    uint8_t is_life;
} Tables;

/* Returns the rule's entry for three rows of three cells. Its index has the leftmost bit high. */
static unsigned entry(const uint8_t *rule, unsigned above, unsigned center, unsigned below) {
    static const uint8_t mirror[8] = {0, 4, 2, 6, 1, 5, 3, 7};
    return rule[mirror[above & 7] << 6 | mirror[center & 7] << 3 | mirror[below & 7]] & 1;
}

static int is_life(const uint8_t *rule) {
    for (unsigned cells = 0; cells < RULE_LENGTH; cells++) {
        unsigned count = 0;
        for (int bit = 0; bit < 9; bit++)
            count += cells >> bit & 1;
        if (rule[cells] != (count == 3 || (count == 4 && cells & 16)))
            return 0;
    }
    return 1;
}

static void fill_tables(Tables *tables, const uint8_t *rule) {
    uint8_t pairs[1 << 12] = {0}; /* Indexed by three rows of four cells. */
    memset(tables, 0, sizeof *tables);
    for (unsigned i = 0; i < sizeof pairs; i++) {
        const unsigned above = i & 15, center = i >> 4 & 15, below = i >> 8;
        const unsigned square = (center >> 1 & 3) | (below >> 1 & 3) << 2;
        for (int half = 0; half < 2; half++) {
            const unsigned next = entry(rule, above >> half, center >> half, below >> half);
            const unsigned beside = (center >> 3 * half & 1) | (below >> 3 * half & 1) << 1;
            pairs[i] |= next << half;
            tables->shuffles[half][beside][square] |= next << (above >> half & 7);
        }
        tables->sixes[(center & 7) | (below & 7) << 3] |= (pairs[i] & 1) << (above & 7);
    }
    for (unsigned i = 0; i < sizeof tables->squares; i++)
        tables->squares[i] = (uint8_t)(pairs[i & 0xFFF] | pairs[i >> 4] << 4);
    tables->is_life = (uint8_t)is_life(rule);
}

/* Steps the middle two of four rows. All are padded to whole VECTORs, which may be written, and
 * by a word or more beyond both ends. */
typedef void StepRows(const Tables *tables, const Word *const rows[4], Word *restrict upper,
                      Word *restrict lower, Py_ssize_t words);

/* Defines a StepRows from a function that steps one row of bytes, given those above and below. */
#define DEFINE_STEP_ROWS(name, step_row)                                                      \
    static void name(const Tables *tables, const Word *const rows[4], Word *restrict upper,   \
                     Word *restrict lower, Py_ssize_t words) {                                \
        for (int i = 0; i < 2; i++)                                                           \
            step_row(tables, (const uint8_t *)rows[i], (const uint8_t *)rows[i + 1],          \
                     (const uint8_t *)rows[i + 2], (uint8_t *)(i ? lower : upper), 8 * words); \
    }

/* These return each cell's left or right neighbour, shifted into the cell's own bit. */
static inline Word on_the_left(const Word *at) { return at[0] << 1 | at[-1] >> 63; }
static inline Word on_the_right(const Word *at) { return at[0] >> 1 | at[1] << 63; }

/* Swaps the odd fields of `a` with the even ones of `b`, as if transposing each 2x2 of them. */
static inline void interleave(Word *a, Word *b, int field_bits, Word even_fields) {
    const Word differing = (*a >> field_bits ^ *b) & even_fields;
    *a ^= differing << field_bits;
    *b ^= differing;
}

static inline Word look_up_four(const uint8_t *table, Word squares) {
    return table[squares & 0xFFFF] | (Word)table[squares >> 16 & 0xFFFF] << 16 |
           (Word)table[squares >> 32 & 0xFFFF] << 32 | (Word)table[squares >> 48] << 48;
}

/* Cuts four rows into sixteen squares, and puts their next middles in each nibble's low bits. */
static inline void step_squares(const uint8_t *table, Word a, Word b, Word c, Word d, Word out[2]) {
    interleave(&a, &b, 4, EVERY_BYTE(15));
    interleave(&c, &d, 4, EVERY_BYTE(15));
    interleave(&a, &c, 8, 0x00FF00FF00FF00FF);
    interleave(&b, &d, 8, 0x00FF00FF00FF00FF);
    out[0] = look_up_four(table, a) | look_up_four(table, c) << 8;
    out[1] = look_up_four(table, b) | look_up_four(table, d) << 8;
    interleave(&out[0], &out[1], 4, EVERY_BYTE(15));
}

static void step_rows_portable(const Tables *tables, const Word *const rows[4],
                               Word *restrict upper, Word *restrict lower, Py_ssize_t words) {
    const Word *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
    for (Py_ssize_t x = 0; x < words; x++) {
        Word first[2], second[2]; /* The two pairs of each nibble. */
        step_squares(tables->squares, on_the_left(a + x), on_the_left(b + x), on_the_left(c + x),
                     on_the_left(d + x), first);
        step_squares(tables->squares, on_the_right(a + x), on_the_right(b + x),
                     on_the_right(c + x), on_the_right(d + x), second);
        upper[x] = first[0] | second[0] << 2;
        lower[x] = first[1] | second[1] << 2;
    }
}

/* ---- Conway's rule needs no table: it counts, for 64 cells at once ---- */

typedef struct {
    Word ones, twos;
} Count;

static inline Count sum(Word a, Word b, Word c) {
    return (Count){a ^ b ^ c, (a & b) | ((a ^ b) & c)};
}

static inline Count sum_across(const Word *at) {
    return sum(on_the_left(at), *at, on_the_right(at));
}

/* Returns the next state: alive if three of the nine cells are, and unchanged if four are. */
static inline Word life_rule(Word own, Count a, Count b, Count c) {
    const Count ones = sum(a.ones, b.ones, c.ones), twos = sum(a.twos, b.twos, c.twos);
    const Word two = ones.twos ^ twos.ones, four = twos.twos ^ (ones.twos & twos.ones);
    return (ones.ones & two & ~four) | (own & four & ~(ones.ones | two));
}

/* A macro, so that it can be compiled once more for a wider instruction set. */
#define DEFINE_STEP_LIFE(name)                                                                 \
    static void name(const Tables *tables, const Word *const rows[4], Word *restrict upper,    \
                     Word *restrict lower, Py_ssize_t words) {                                 \
        (void)tables;                                                                          \
        const Word *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];                     \
        const Py_ssize_t padded = (words + 3) & ~(Py_ssize_t)3; /* Avoids a slow tail loop. */ \
        for (Py_ssize_t x = 0; x < padded; x++) {                                              \
            const Count second = sum_across(b + x), third = sum_across(c + x);                 \
            upper[x] = life_rule(b[x], second, third, sum_across(a + x));                      \
            lower[x] = life_rule(c[x], second, third, sum_across(d + x));                      \
        }                                                                                      \
    }

DEFINE_STEP_LIFE(step_life_portable)

/* The loops for one instruction set. */
typedef struct {
    const char *name;
    StepRows *any_rule, *life;
} Loops;

static const Loops PORTABLE = {"portable", step_rows_portable, step_life_portable};

/* The steps to run: one for each of `backgrounds`, whose value picks that step's tables. */
typedef struct {
    const Loops *loops;
    const Tables *tables;
    const uint8_t *backgrounds;
    Py_ssize_t count;
} Steps;

static inline void step_rows(const Steps *steps, Py_ssize_t step, const Word *const rows[4],
                             Word *upper, Word *lower, Py_ssize_t words) {
    const Tables *tables = &steps->tables[steps->backgrounds[step] & 1];
    StepRows *loop = tables->is_life ? steps->loops->life : steps->loops->any_rule;
    loop(tables, rows, upper, lower, words);
}
