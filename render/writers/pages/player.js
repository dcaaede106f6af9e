
// An animation, drawn from its cells and tiles, with an explanation of the cell pointed at.

const root = document.querySelector("main");
const [canvas, marker, facts, explanation] = ["canvas", ".marker", ".facts", ".explanation"]
  .map((selector) => root.querySelector(selector));
const [, , rows, columns] = settings.view;
// The cell at the top left of an item's grid, which a camera may have moved.
const cornerOf = (item) => [0, 1].map((axis) => settings.view[axis] + (item.shift?.[axis] ?? 0));
const { side, explain } = settings;

// Resolves to a function from a row and column of the plane to the value there.
async function unpack({ data, depth, box: [top, left, height, width] }, outside) {
  const bytes = await inflate(data);
  const words = depth === 32 && new DataView(bytes.buffer);
  // True colour is stored as steps from the cell before.
  if (depth === 24) for (let at = 3; at < bytes.length; at++) bytes[at] += bytes[at - 3];
  const rowBytes = Math.ceil(width * depth / 8);
  return (row, column) => {
    const [y, x] = [row - top, column - left];
    if (y < 0 || y >= height || x < 0 || x >= width) return outside;
    const at = y * rowBytes + (x * depth >> 3);
    if (depth === 24) return bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2];
    return words ? words.getUint32(at) : bytes[at] >> (8 - depth - x * depth % 8) & (1 << depth) - 1;
  };
}

const shadesOf = (item) => unpack({ data: item.cells, depth: settings.depth, box: [...cornerOf(item), rows, columns] }, item.background);

const palette = new Uint32Array(Uint8Array.from(settings.palette.flatMap((rgb) => [...rgb, 255])).buffer);
const tiles = Uint32Array.from(await inflate(settings.tiles), (index) => palette[index]);

const isTrueColour = settings.depth === 24;

function drawTiles(item, shadeAt) {
  const [top, left] = cornerOf(item);
  if (isTrueColour) return drawPixels(canvas, 24, (y, x) => shadeAt(top + y, left + x));
  const image = new ImageData(canvas.width, canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      let from = shadeAt(top + row, left + column) * side * side;
      for (let y = row * side; y < (row + 1) * side; y++) {
        for (let x = column * side; x < (column + 1) * side; x++) pixels[y * canvas.width + x] = tiles[from++];
      }
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function drawPixels(target, depth, valueAt) {
  const image = new ImageData(target.width, target.height);
  const [pixels, rgba] = [new Uint32Array(image.data.buffer), new DataView(image.data.buffer)];
  for (let y = 0, at = 0; y < target.height; y++) {
    for (let x = 0; x < target.width; x++, at++) {
      if (depth === 24) rgba.setUint32(4 * at, valueAt(y, x) << 8 | 255);
      else pixels[at] = palette[valueAt(y, x)];
    }
  }
  target.getContext("2d").putImageData(image, 0, 0);
}

// What cannot be drawn from cells comes as pixels: a legend, a chart, or the grid under marks.
Object.assign(canvas, { width: columns * side, height: rows * side });
const bands = settings.bands.map(([height, width], place) => {
  if (settings.composed && !place) return Object.assign(canvas, { width, height });
  const band = Object.assign(document.createElement("canvas"), { width, height, className: "band", ariaHidden: true });
  return canvas.parentNode.appendChild(band);
});
// A band that did not change is stored once.
items.forEach((item, index) => item.bands &&= item.bands.map((data, place) => data ?? items[index - 1].bands[place]));

async function prepareDrawing(item) {
  const depth = settings.pixelDepth;
  const shadeAt = !settings.composed && await shadesOf(item);
  const unpacked = await Promise.all(bands.map(({ width, height }, place) =>
    unpack({ data: item.bands[place], depth, box: [0, 0, height, width] })));
  return () => {
    if (shadeAt) drawTiles(item, shadeAt);
    bands.forEach((band, place) => drawPixels(band, depth, unpacked[place]));
  };
}

const explainers = {
  async rule(index, row, column) {
    const truePixels = async (item) => {
      const shadeAt = await shadesOf(item);
      const inverted = explain.inverts && item.charted === "infinite";
      return (y, x) => shadeAt(y, x) % 2 ^ inverted;
    };
    const item = items[index];
    const state = (bit) => (bit ? "# lit" : ". dark");
    if (item.step === 0) return `in the input: ${state((await truePixels(item))(row, column))}`;
    const before = await (item.detail ? unpack(item.detail, item.detail.outside) : truePixels(items[index - 1]));
    const square = [-1, 0, 1].map((dy) => [-1, 0, 1].map((dx) => before(row + dy, column + dx)));
    if (square.flat().includes(null)) return "outside the viewport";
    const bits = square.flat().join("");
    const entry = parseInt(bits, 2);
    return [
      `around it at step ${item.step - 1}:`,
      ...square.map((line) => "  " + line.map((bit) => ".#"[bit]).join(" ")),
      `index ${bits} = ${entry}`,
      `rule[${entry}] = ${state(explain.rule[entry])}`,
    ].join("\n");
  },

  async energy(index, row, column) {
    const shade = (await shadesOf(items[index]))(row, column);
    const wave = (await unpack(items[index].detail))(row, column);
    if (wave === undefined) return "open water";
    if (shade >= explain.flash) return `energy 0\nflashed in wave ${wave}`;
    return `energy ${shade}\n${wave ? `will flash in wave ${wave}` : "no flash in this step"}`;
  },

  async value(index, row, column) {
    const shade = (await shadesOf(items[index]))(row, column);
    return isTrueColour ? `#${shade.toString(16).padStart(6, "0")}` : settings.labels[shade];
  },
};

let pointer = null;

async function explainPointedCell() {
  const asked = explain.kind !== "none" && pointer;
  if (asked) {
    const box = canvas.getBoundingClientRect();
    const item = items[transport.index];
    const shown = box.width / settings.width;
    const [above, beside, size] = (item.placing ?? [0, 0, settings.scale]).map((length) => length * shown);
    const y = Math.min(rows - 1, Math.max(0, Math.floor((asked.clientY - box.top - above) / size)));
    const x = Math.min(columns - 1, Math.max(0, Math.floor((asked.clientX - box.left - beside) / size)));
    const [row, column] = [cornerOf(item)[0] + y, cornerOf(item)[1] + x];
    const text = await explainers[explain.kind](transport.index, row, column);
    if (asked !== pointer) return;
    const [top, left] = [row, column].map((at, axis) => settings.anchor[axis] + at * settings.shrink);
    const block = settings.shrink > 1 ? ` (a block of ${settings.shrink}×${settings.shrink})` : "";
    explanation.textContent = `row ${top}, column ${left}${block}\n${text}`;
    marker.style.cssText = `left:${beside + x * size}px;top:${above + y * size}px;width:${size}px;height:${size}px`;
  }
  marker.hidden = explanation.hidden = !asked;
  if (!asked) return;
  // Above the cell if there is room, where neither a finger nor the controls are.
  const cell = marker.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = explanation;
  explanation.style.left = `${Math.max(0, Math.min(innerWidth - width, cell.left + (cell.width - width) / 2))}px`;
  explanation.style.top = `${cell.top > height + 12 ? cell.top - height - 12 : cell.bottom + 24}px`;
}

canvas.onpointerdown = canvas.onpointermove = (event) => explainPointedCell((pointer = event));
// A finger leaves as soon as it has tapped, so its explanation stays until a tap elsewhere.
canvas.onpointerleave = (event) => event.pointerType === "touch" || explainPointedCell((pointer = null));
addEventListener("pointerdown", (event) => event.target === canvas || explainPointedCell((pointer = null)));

Object.assign(root.querySelector("h1"), { textContent: settings.title, hidden: !settings.title });
root.querySelector(".pointing").hidden = explain.kind === "none";
canvas.setAttribute("aria-label", settings.alt);
for (const [name, value] of Object.entries(settings.style)) document.documentElement.style.setProperty(name, value);
if (settings.chart) root.querySelector(".charted").textContent = `Charted: “${settings.chart}”.`;

const transport = new Transport(root, {
  durations: items.map((item) => item.milliseconds),
  plays: settings.plays,
  chart: settings.chart && items.map((item) => item.charted),
  naturalWidth: settings.width,
  flashes: settings.flashes,
  async prepare(index) {
    const draw = await prepareDrawing(items[index]);
    return () => {
      draw();
      facts.textContent = items[index].caption;
      explainPointedCell();
    };
  },
});
addEventListener("keydown", (event) => transport.press(event));
await transport.show(0);
if (!settings.flashes && !matchMedia("(prefers-reduced-motion: reduce)").matches) transport.toggle();
