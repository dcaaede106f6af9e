// Packs and reads a day 20 mask: 32 cells to a word, the leftmost in the lowest bit.

typedef unsigned long long Tally;

KERNEL pack(const unsigned char *pixels, Index rows, Index columns, Word *mask, Index words) {
    FOR_EACH(item, rows * words) {
        const Index row = item / words, first = item % words * 32;
        Word word = 0;
        for (int bit = 0; bit < 32 && first + bit < columns; bit++)
            word |= (Word)pixels[row * columns + first + bit] << bit;
        mask[item] = word;
    }
}

// Writes the number of set cells, then how far they reach up, left, down and right, each measured
// from the opposite edge. The five results must start as zeros.
KERNEL measure(const Word *mask, Index rows, Index words, Tally *results) {
    Index population = 0, up = 0, left = 0, down = 0, right = 0;
    FOR_EACH(item, rows * words) {
        if (const Word word = mask[item]) {
            const Index row = item / words, first = item % words * 32;
            population += __popc(word);
            up = max(up, rows - row);
            left = max(left, 32 * words - (first + __ffs(word) - 1));
            down = max(down, row + 1);
            right = max(right, first + 32 - __clz(word));
        }
    }
    if (population) {
        atomicAdd(&results[0], (Tally)population);
        atomicMax(&results[1], (Tally)up);
        atomicMax(&results[2], (Tally)left);
        atomicMax(&results[3], (Tally)down);
        atomicMax(&results[4], (Tally)right);
    }
}

// Counts the set cells in each of height x width blocks of side x side cells. The first block
// starts at (top, left) of the mask.
KERNEL count_blocks(const Word *mask, Index rows, Index words, Index *counts, Index top,
                    Index left, Index height, Index width, Index side) {
    FOR_EACH(block, height * width) {
        const Index y = top + block / width * side, x = left + block % width * side;
        const Index first = max(x, 0LL), last = min(x + side, 32 * words) - 1;
        Index count = 0;
        for (Index row = max(y, 0LL); row < min(y + side, rows); row++)
            for (Index at = first / 32; at <= last / 32; at++) {
                const Word from_first = at == first / 32 ? ~0u << first % 32 : ~0u;
                const Word up_to_last = at == last / 32 ? ~0u >> (31 - last % 32) : ~0u;
                count += __popc(mask[row * words + at] & from_first & up_to_last);
            }
        counts[block] = count;
    }
}
