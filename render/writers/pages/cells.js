// A picture's stored cells, and where they lie. A cell is its row, its column and its panel's number.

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

// A panel that has ended has no data, and stays as it was.
items.forEach((item, index) => {
  const earlier = items[index - 1]?.panels ?? [];
  item.panels = item.panels.map((data, number) => (data ? { ...data, before: earlier[number] } : earlier[number]));
});

// One panel in one picture. Pixels are the picture's own, counted from the corner of its first canvas.
class Panel {
  constructor(number, data) {
    Object.assign(this, settings.panels[number], { number, data });
    // A camera may have moved its view, and its area, which is the view and the padding around it.
    const [down, across] = data.shift ?? [0, 0];
    [this.area, this.view] = [this.area, this.view].map(([top, left, ...size]) => [top + down, left + across, ...size]);
    const [top, left, height, width] = this.area;
    // Hexagons are taller than the pitch of their rows, of which the odd ones are shifted.
    const [above, beside, size, pitch, tall, shift] = data.placing ?? [0, 0, this.scale, this.scale, this.scale, 0];
    Object.assign(this, { size, pitch, tall, shift, y: this.corner[0] + above - top * pitch, x: this.corner[1] + beside - left * size });
    // A camera that has come close shows only some cells.
    const [row, column, rows, columns] = data.shown ?? [0, 0, height, width];
    this.shown = [top + row, left + column, rows, columns];
  }

  // Resolves to this, once it has the number of each cell's tile and words, and any true colours.
  async load() {
    const { cells, depth, background, colors } = this.data;
    this.numberAt = await unpack({ data: cells, depth, box: this.area, outside: background });
    this.colorAt = colors && await unpack({ data: colors, depth: TRUE_COLOUR, box: this.area });
    return this;
  }

  cellAt(x, y) {
    const inRow = (row) => [row, Math.floor((x - this.x - this.shift * (row & 1)) / this.size), this.number];
    const row = Math.floor((y - this.y) / this.pitch);
    const away = (cell) => Math.hypot(...this.middleOf(cell).map((at, axis) => at - [x, y][axis]));
    return [inRow(row), inRow(row - 1)].sort((a, b) => away(a) - away(b))[0];
  }

  middleOf([row, column]) {
    return [this.x + (column + 0.5) * this.size + this.shift * (row & 1), this.y + row * this.pitch + this.tall / 2];
  }

  nearestShown([row, column]) {
    const [top, left, height, width] = this.shown;
    return [Math.max(top, Math.min(top + height - 1, row)), Math.max(left, Math.min(left + width - 1, column)), this.number];
  }

  // The cell that it shows nearest to a pixel, and how far that is from the pixel.
  nearestTo(x, y) {
    const cell = this.nearestShown(this.cellAt(x, y));
    const [across, down] = this.middleOf(cell);
    return { cell, distance: Math.hypot(across - x, down - y) - this.size / 2 };
  }
}

const nearestCell = (panels, x, y) =>
  panels.map((panel) => panel.nearestTo(x, y)).sort((a, b) => a.distance - b.distance)[0]?.cell;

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
