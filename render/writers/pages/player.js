
// An animation, drawn from its cells and tiles, with an explanation of the cell pointed at.

const root = document.querySelector("main");
const [canvas, marker, facts, explanation] = ["canvas", ".marker", ".facts", ".explanation"]
  .map((selector) => root.querySelector(selector));
const [viewTop, viewLeft, rows, columns] = settings.view;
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

const shadesOf = (item) => unpack({ data: item.cells, depth: settings.depth, box: settings.view }, item.background);

const palette = new Uint32Array(Uint8Array.from(settings.palette.flatMap((rgb) => [...rgb, 255])).buffer);
const tiles = Uint32Array.from(await inflate(settings.tiles), (index) => palette[index]);

const isTrueColour = settings.depth === 24;

function draw(shadeAt) {
  const image = new ImageData(canvas.width, canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  const rgba = new DataView(image.data.buffer);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const shade = shadeAt(viewTop + row, viewLeft + column);
      if (isTrueColour) {
        rgba.setUint32(4 * (row * columns + column), shade << 8 | 255);
        continue;
      }
      let from = shade * side * side;
      for (let y = row * side; y < (row + 1) * side; y++) {
        for (let x = column * side; x < (column + 1) * side; x++) pixels[y * canvas.width + x] = tiles[from++];
      }
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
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
  const asked = pointer;
  if (asked) {
    const box = canvas.getBoundingClientRect();
    const size = box.width / columns;
    const y = Math.min(rows - 1, Math.max(0, Math.floor((asked.clientY - box.top) / size)));
    const x = Math.min(columns - 1, Math.max(0, Math.floor((asked.clientX - box.left) / size)));
    const [row, column] = [viewTop + y, viewLeft + x];
    const text = await explainers[explain.kind](transport.index, row, column);
    if (asked !== pointer) return;
    const [top, left] = [row, column].map((at, axis) => settings.anchor[axis] + at * settings.shrink);
    const block = settings.shrink > 1 ? ` (a block of ${settings.shrink}×${settings.shrink})` : "";
    explanation.textContent = `row ${top}, column ${left}${block}\n${text}`;
    marker.style.cssText = `left:${x * size}px;top:${y * size}px;width:${size}px;height:${size}px`;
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

Object.assign(canvas, { width: columns * side, height: rows * side });
canvas.setAttribute("aria-label", settings.alt);
for (const [name, value] of Object.entries(settings.style)) document.documentElement.style.setProperty(name, value);
if (settings.chart) root.querySelector(".charted").textContent = `Charted: “${settings.chart}”.`;

const transport = new Transport(root, {
  durations: items.map((item) => item.milliseconds),
  plays: settings.plays,
  chart: settings.chart && items.map((item) => item.charted),
  naturalWidth: columns * settings.scale,
  keys: document,
  flashes: settings.flashes,
  async prepare(index) {
    const shadeAt = await shadesOf(items[index]);
    return () => {
      draw(shadeAt);
      facts.textContent = items[index].caption;
      explainPointedCell();
    };
  },
});
await transport.show(0);
if (!settings.flashes && !matchMedia("(prefers-reduced-motion: reduce)").matches) transport.toggle();
