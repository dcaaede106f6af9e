// One step of day 20, 32 cells to a word, the leftmost in the lowest bit. circuit.py adds `decide`.

#define INLINE static __device__ __forceinline__

const int STRIP = 16;  // Rows that a thread walks down, reading each only once.

// Applies a three-input truth table to each bit of the words.
template <int TABLE> INLINE Word gate(Word a, Word b, Word c) {
    Word out = 0;
#ifdef __CUDA_ARCH__
    // Written in plain C, a circuit compiles to twice as many instructions.
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(out) : "r"(a), "r"(b), "r"(c), "n"(TABLE));
#else
    for (int i = 0; i < 8; i++)
        if (TABLE >> i & 1)
            out |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
#endif
    return out;
}

INLINE Word decide(Word, Word, Word, Word, Word, Word, Word, Word, Word);

// 32 cells, and in the same bits their left and their right neighbours.
struct Triple {
    Word left, own, right;
};

INLINE Triple load(const Word *at, int before, int after) {
    return {__funnelshift_l(at[before], *at, 1), *at, __funnelshift_r(*at, at[after], 1)};
}

// The outermost cells are all 0, so the board can wrap around instead of testing for its edges.
// `rows` is a multiple of STRIP.
KERNEL step(const Word *__restrict__ mask, Word *__restrict__ next, Index rows, Index words) {
    FOR_EACH(item, rows / STRIP * words) {
        const Index top = item / words * STRIP, word = item % words;
        const int before = word > 0 ? -1 : (int)words - 1;
        const int after = word + 1 < words ? 1 : -(int)word;
        const Word *column = mask + word;
        Triple a = load(column + (top > 0 ? top - 1 : rows - 1) * words, before, after);
        Triple b = load(column + top * words, before, after);
#pragma unroll 4
        for (int i = 0; i < STRIP; i++) {
            const Index row = top + i;
            const Triple c = load(column + (row + 1 < rows ? row + 1 : 0) * words, before, after);
            next[row * words + word] =
                decide(a.left, a.own, a.right, b.left, b.own, b.right, c.left, c.own, c.right);
            a = b;
            b = c;
        }
    }
}
