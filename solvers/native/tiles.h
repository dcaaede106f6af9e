/* A sparse board: only the square tiles that are not empty.
 *
 * A tile's row is the middle of a word. With a halo of its neighbours' nearest cells, a tile can
 * take HALO steps on its own. If nothing in or near it changed over one such pass, the next would
 * change nothing either, so it is skipped ("asleep"): still lifes and blinkers cost nothing. */

enum { SIDE = 48, HALO = 8, SPAN = SIDE + 2 * HALO, OWN = 4 /* A tile's index in `around`. */ };
static const Word MIDDLE = (((Word)1 << SIDE) - 1) << HALO;

/* The layout matches _TILE in day20.py. */
typedef struct {
    int64_t row, column; /* In tiles. */
    Word cells[SIDE];
} Tile;

typedef struct {
    Tile tile;
    Word next[SIDE];
    Py_ssize_t around[9]; /* The slots of the 3x3 tiles around it. An absent one has slot 0. */
    Py_ssize_t next_awake, next_stepped; /* Two linked lists, which end at 0. */
    int is_awake;
} Slot;

typedef struct {
    Slot *slots;
    Py_ssize_t count, capacity, first_awake;
    Py_ssize_t *index; /* A hash table of 2 * capacity slot numbers, keyed by position. */
} Plane;

static Board as_board(const Tile *tile) {
    return (Board){(uint8_t *)tile->cells,
                   {tile->row * SIDE, tile->column * SIDE - HALO, SIDE, SPAN}};
}

/* Returns the hash table's entry for a position, which holds 0 if no tile is there. */
static Py_ssize_t *index_entry(const Plane *plane, int64_t row, int64_t column) {
    Word hash = ((Word)row * 0x9E3779B97F4A7C15 + (Word)column) * 0x9E3779B97F4A7C15 >> 32;
    for (;; hash++) {
        Py_ssize_t *found = &plane->index[hash & (2 * plane->capacity - 1)];
        const Tile *tile = &plane->slots[*found].tile;
        if (!*found || (tile->row == row && tile->column == column))
            return found;
    }
}

/* Grows the plane to hold `count` slots. Every int function here returns 0 if out of memory. */
static int reserve(Plane *plane, Py_ssize_t count) {
    if (count <= plane->capacity)
        return 1;
    while (plane->capacity < count)
        plane->capacity = Py_MAX(2 * plane->capacity, 16);
    Slot *slots = realloc(plane->slots, plane->capacity * sizeof *slots);
    plane->slots = slots ? slots : plane->slots;
    free(plane->index);
    if (!(plane->index = calloc(2 * plane->capacity, sizeof *plane->index)) || !slots)
        return 0;
    for (Py_ssize_t i = 1; i < plane->count; i++)
        *index_entry(plane, slots[i].tile.row, slots[i].tile.column) = i;
    return 1;
}

/* Adds a tile and links it to its neighbours. A slot must have been reserved for it. */
static void add_tile(Plane *plane, const Tile *tile) {
    const Py_ssize_t own = plane->count++;
    Slot *slot = &plane->slots[own];
    slot->tile = *tile;
    slot->is_awake = 0;
    *index_entry(plane, tile->row, tile->column) = own;
    for (int i = 0; i < 9; i++)
        if ((slot->around[i] =
                 *index_entry(plane, tile->row + i / 3 - 1, tile->column + i % 3 - 1)))
            plane->slots[slot->around[i]].around[8 - i] = own;
}

/* Wakes each tile that has some of these cells within `reach`, and adds it if it is absent. */
static int wake_around(Plane *plane, Py_ssize_t own, const Word cells[SIDE], int reach) {
    const Word edge = ((Word)1 << reach) - 1;
    const Word columns[3] = {edge << HALO, MIDDLE, edge << (HALO + SIDE - reach)};
    Word rows[3] = {0, 0, 0};
    for (int y = 0; y < SIDE; y++)
        rows[1] |= cells[y];
    for (int y = 0; y < reach; y++) {
        rows[0] |= cells[y];
        rows[2] |= cells[SIDE - 1 - y];
    }
    /* Reserving moves the slots, so `cells` is not read from here on. */
    if (!reserve(plane, plane->count + 8))
        return 0;
    const Slot *slot = &plane->slots[own];
    for (int i = 0; i < 9; i++) {
        if (!(rows[i / 3] & columns[i % 3]))
            continue;
        if (!slot->around[i])
            add_tile(plane,
                     &(Tile){slot->tile.row + i / 3 - 1, slot->tile.column + i % 3 - 1, {0}});
        Slot *other = &plane->slots[slot->around[i]];
        if (!other->is_awake) {
            other->is_awake = 1;
            other->next_awake = plane->first_awake;
            plane->first_awake = slot->around[i];
        }
    }
    return 1;
}

/* The even rows are stored end to end, and so are the odd ones, so the loops see two long rows.
 * What leaks from one word into the next goes no further than the halo. */
enum { PADDING = VECTOR / sizeof(Word) };
typedef Word Halves[2][PADDING + SPAN / 2 + 2 * PADDING];
#define ROW(halves, y) ((halves)[(y) % 2][PADDING + (y) / 2])

/* Writes a tile's cells after at most HALO steps to `slot->next`. */
static void step_tile(const Plane *plane, Slot *slot, const Steps *steps) {
    Halves buffers[2] = {{{0}}};
    int first = SPAN, last = -1; /* The first and last rows that are not empty. */
    for (int band = 0, y = 0; band < 3; band++) {
        const Py_ssize_t *three = slot->around + 3 * band;
        const Word *left = plane->slots[three[0]].tile.cells;
        const Word *middle = plane->slots[three[1]].tile.cells;
        const Word *right = plane->slots[three[2]].tile.cells;
        for (int i = band ? 0 : SIDE - HALO; i < (band < 2 ? SIDE : HALO); i++, y++) {
            const Word row = ROW(buffers[0], y) = left[i] >> SIDE | middle[i] | right[i] << SIDE;
            first = row && y < first ? y : first;
            last = row ? y : last;
        }
    }
    for (int step = 0; step < steps->count && first <= last; step++) {
        /* Widen by a row each step, but skip rows too far out to affect the tile in time. */
        const int margin = HALO - ((int)steps->count - 1 - step);
        const int top = Py_MAX(first - step - 1, margin) / 2;
        const int bottom = Py_MIN(last + step + 1, SPAN - 1 - margin) / 2;
        const Word *even = &ROW(buffers[step % 2], 2 * top);
        const Word *odd = &ROW(buffers[step % 2], 2 * top + 1);
        const Word *const rows[4] = {odd - 1, even, odd, even + 1};
        step_rows(steps, step, rows, &ROW(buffers[1 - step % 2], 2 * top),
                  &ROW(buffers[1 - step % 2], 2 * top + 1), bottom + 1 - top);
    }
    for (int y = 0; y < SIDE; y++)
        slot->next[y] = ROW(buffers[steps->count % 2], HALO + y) & MIDDLE;
}
#undef ROW

/* Steps the tiles that are awake, and wakes those near a change. */
static int step_awake_tiles(Plane *plane, const Steps *steps) {
    const Py_ssize_t first = plane->first_awake;
    for (Py_ssize_t i = first; i; i = plane->slots[i].next_awake) {
        Slot *slot = &plane->slots[i];
        step_tile(plane, slot, steps);
        slot->next_stepped = slot->next_awake;
        slot->is_awake = 0;
    }
    plane->first_awake = 0;
    for (Py_ssize_t i = first; i; i = plane->slots[i].next_stepped) {
        Slot *slot = &plane->slots[i];
        Word changes[SIDE];
        for (int y = 0; y < SIDE; y++) {
            changes[y] = slot->tile.cells[y] ^ slot->next[y];
            slot->tile.cells[y] = slot->next[y];
        }
        if (!wake_around(plane, i, changes, (int)steps->count))
            return 0;
    }
    return 1;
}

/* Runs all the steps, in passes of at most HALO. */
static int step_plane(Plane *plane, const Steps *all) {
    for (Py_ssize_t done = 0; done < all->count; done += HALO) {
        const uint8_t *from = all->backgrounds + done;
        const Steps steps = {all->loops, all->tables, from, Py_MIN(all->count - done, HALO)};
        /* Tiles may sleep only through a pass with the same backgrounds as the last. */
        const int repeats = done && steps.count == HALO && !memcmp(from - HALO, from, HALO);
        for (Py_ssize_t i = 1, count = repeats ? 0 : plane->count; i < count; i++)
            if (!wake_around(plane, i, plane->slots[i].tile.cells, (int)steps.count))
                return 0;
        if (!step_awake_tiles(plane, &steps))
            return 0;
    }
    return 1;
}

/* Fills an empty plane with the all-zero slot 0, then the tiles. */
static int fill_plane(Plane *plane, const Tile *tiles, Py_ssize_t count) {
    if (!reserve(plane, 1 + count))
        return 0;
    memset(&plane->slots[plane->count++], 0, sizeof(Slot));
    for (Py_ssize_t i = 0; i < count; i++)
        add_tile(plane, &tiles[i]);
    return 1;
}

static Box box_union(Box a, Box b) {
    const Py_ssize_t top = Py_MIN(a.top, b.top), left = Py_MIN(a.left, b.left);
    return (Box){top, left, Py_MAX(a.top + a.height, b.top + b.height) - top,
                 Py_MAX(a.left + a.width, b.left + b.width) - left};
}

/* Moves the tiles that are not empty to the start of the slots' memory, and counts them. */
static Py_ssize_t gather_tiles(Plane *plane, Stats *all) {
    Py_ssize_t kept = 0;
    for (Py_ssize_t i = 1; i < plane->count; i++) {
        const Tile *tile = &plane->slots[i].tile;
        const Box frame = as_board(tile).frame;
        Stats own = {{0, 0, 0, 0}, 0};
        Word columns = 0;
        for (int y = 0; y < SIDE; y++)
            count_row(&own, frame.top + y, &tile->cells[y], 1, &columns);
        count_columns(&own, frame, &columns);
        if (own.population) {
            all->box = kept ? box_union(all->box, own.box) : own.box;
            all->population += own.population;
            memmove((Tile *)plane->slots + kept++, tile, sizeof *tile);
        }
    }
    return kept;
}
