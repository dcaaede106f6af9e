// A picture's stored cells, and where they lie. Rows and columns are those of the whole plane.

const TRUE_COLOUR = 24; // Bits for each cell.

// Resolves to a function from a row and column to the value there.
async function unpack({ data, depth, box: [top, left, height, width], outside }) {
  const bytes = await inflate(data);
  const words = depth === 32 && new DataView(bytes.buffer);
  // True colour is stored as steps from the cell before.
  if (depth === TRUE_COLOUR) for (let at = 3; at < bytes.length; at++) bytes[at] += bytes[at - 3];
  const rowBytes = Math.ceil(width * depth / 8);
  return (row, column) => {
    const y = row - top;
    const x = column - left;
    if (y < 0 || y >= height || x < 0 || x >= width) return outside;
    const at = y * rowBytes + (x * depth >> 3);
    if (depth === TRUE_COLOUR) return bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2];
    return words ? words.getUint32(at) : bytes[at] >> (8 - depth - x * depth % 8) & (1 << depth) - 1;
  };
}

const holds = ([top, left, height, width], [row, column]) =>
  top <= row && row < top + height && left <= column && column < left + width;

// A camera may have moved an item's cells. Its area is its view and the padding around that.
const moved = ([top, left, ...size], { shift: [down, across] = [0, 0] }) => [top + down, left + across, ...size];
const areaOf = (item) => moved(settings.area, item);
const viewOf = (item) => moved(settings.view, item);

const shadesOf = (item) => unpack({ data: item.cells, depth: settings.depth, box: areaOf(item), outside: item.background });
const marksOf = (item) => (item.marks ? unpack({ data: item.marks, depth: 8, box: viewOf(item), outside: 0 }) : () => 0);

// Where an item's cells are on the picture, in the picture's own pixels.
class Placing {
  constructor(item) {
    const [top, left, height, width] = areaOf(item);
    const [above, beside, size] = item.placing ?? [0, 0, settings.scale];
    Object.assign(this, { size, y: above - top * size, x: beside - left * size });
    // A camera that has come close shows only some cells.
    const whole = (first, count, before) => {
      const start = Math.max(0, Math.ceil(-before / size));
      return [first + start, Math.min(count, Math.floor((count * settings.scale - before) / size)) - start];
    };
    const [[row, rows], [column, columns]] = [whole(top, height, above), whole(left, width, beside)];
    this.shown = [row, column, rows, columns];
  }

  cellAt(x, y) {
    return [Math.floor((y - this.y) / this.size), Math.floor((x - this.x) / this.size)];
  }

  middleOf([row, column]) {
    return [this.x + (column + 0.5) * this.size, this.y + (row + 0.5) * this.size];
  }

  nearestShown([row, column]) {
    const [top, left, height, width] = this.shown;
    return [Math.max(top, Math.min(top + height - 1, row)), Math.max(left, Math.min(left + width - 1, column))];
  }
}

// The place in a box that is nearest to a given one, of those that differ from its commonest value.
function nearestOfInterest(valueAt, [top, left, height, width], [row, column]) {
  const visit = (see) => {
    for (let y = top; y < top + height; y++) for (let x = left; x < left + width; x++) see(valueAt(y, x), y, x);
  };
  let [common, lead, nearest, least] = [null, 0, null, Infinity];
  visit((value) => { // Boyer and Moore's majority vote.
    if (!lead) common = value;
    lead += value === common ? 1 : -1;
  });
  visit((value, y, x) => {
    const distance = (y - row) ** 2 + (x - column) ** 2;
    if (value !== common && distance < least) [nearest, least] = [[y, x], distance];
  });
  return nearest;
}
