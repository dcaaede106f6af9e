// Day 11 with a queue of flashes. Each wave is a range of the queue. The device tracks the ranges,
// so the host can launch many waves ahead; launches after the last wave do nothing.

const Word FULL = 9;

// A wave's range in the queue. Wave n is fronts[n % 3]: while one is read, the next is filled and
// the third is cleared.
struct Front {
    Word start, length;
};

// Adds 1 to every cell, and queues those that flash as wave 1.
KERNEL charge(const unsigned char *before, unsigned char *energy, Index cells, Word *queue,
              Front *fronts) {
    FOR_EACH(cell, cells) {
        energy[cell] = before[cell] + 1;
        if (before[cell] == FULL)
            queue[atomicAdd(&fronts[1].length, 1u)] = (Word)cell;
    }
}

// Flashes one wave and queues the next. Writes the wave's number to `numbers`, unless that is null.
// The energy is accessed as words, since there is no atomic add for bytes. No byte can exceed 19,
// so none carries into the next.
KERNEL flash(Word *energy, Index rows, Index columns, Word *queue, Front *fronts, Index wave,
             int *numbers) {
    const Front front = fronts[wave % 3];
    Front *next = &fronts[(wave + 1) % 3];
    const Word end = front.start + front.length;
    FOR_EACH(once, 1) {
        next->start = end;
        fronts[(wave + 2) % 3].length = 0;
    }
    FOR_EACH(place, front.length) {
        const Word cell = queue[front.start + place];
        const Index row = cell / (Word)columns, column = cell % (Word)columns;
        if (numbers)
            numbers[cell] = (int)wave;
        for (Index r = row - 1; r <= row + 1; r++)
            for (Index c = column - 1; c <= column + 1; c++) {
                if (r < 0 || r >= rows || c < 0 || c >= columns || (r == row && c == column))
                    continue;
                const Word other = (Word)(r * columns + c), shift = other % 4 * 8;
                if ((atomicAdd(&energy[other / 4], 1u << shift) >> shift & 255) == FULL)
                    queue[end + atomicAdd(&next->length, 1u)] = other;
            }
    }
}

// Resets the cells that flashed to 0.
KERNEL settle(unsigned char *energy, Index cells) {
    FOR_EACH(cell, cells) {
        if (energy[cell] > FULL)
            energy[cell] = 0;
    }
}
