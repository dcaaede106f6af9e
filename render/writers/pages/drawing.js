// The player's canvases. The first holds the panels, and any others a legend or a chart.

const MOST_ENLARGED_PIXELS = 8e6;

const palette = new Uint32Array(Uint8Array.from(settings.palette.flatMap((rgb) => [...rgb, 255])).buffer);
const tilesOf = await Promise.all(settings.panels.map(({ tiles, side, words }) =>
  tiles && pixelsOf({ data: tiles, depth: settings.depth, box: [0, 0, 1, words.length * side * side] })));

// From 0xRRGGBB to the bytes of a canvas, which every browser that we know of keeps lowest first.
function opaque(rgb) {
  return 255 << 24 | (rgb & 255) << 16 | rgb & 0xff00 | rgb >> 16;
}

// Resolves to the pixels of a box, row after row.
async function pixelsOf({ data, depth, box: [, , height, width] }) {
  const [valueAt, pixels] = [await unpack({ data, depth, box: [0, 0, height, width] }), new Uint32Array(height * width)];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) pixels[at++] = depth === TRUE_COLOUR ? opaque(valueAt(y, x)) : palette[valueAt(y, x)];
  }
  return pixels;
}

// Copies the pixels of a box into an image: all, or those where the mask is set.
function paste(image, pixels, [top, left, height, width], maskAt) {
  const to = new Uint32Array(image.data.buffer);
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0; x < width; x++, from++) if (!maskAt || maskAt(y, x)) to[(top + y) * image.width + left + x] = pixels[from];
  }
}

// Draws each cell's tile or true colour, and then any pixels that those do not account for.
async function drawPanel(image, panel) {
  const { area: [top, left, rows, columns], corner: [above, beside], side = 1, data: { patch, placing } } = panel;
  const [pixels, tiles, size] = [new Uint32Array(image.data.buffer), tilesOf[panel.number], panel.scale / panel.zoom];
  for (let row = 0; row < rows && !placing; row++) {
    for (let column = 0; column < columns; column++) {
      const first = panel.numberAt(top + row, left + column) * side * side;
      const flat = tiles ? tiles[first] : opaque(panel.colorAt(top + row, left + column));
      for (let y = 0; y < size; y++) {
        const start = (above + row * size + y) * image.width + beside + column * size;
        for (let x = 0; x < size; x++) pixels[start + x] = side > 1 ? tiles[first + y * side + x] : flat;
      }
    }
  }
  if (!patch) return;
  const [y, x, ...extent] = patch.box;
  const maskAt = patch.mask && await unpack({ data: patch.mask, depth: 1, box: [0, 0, ...extent] });
  paste(image, await pixelsOf(patch), [above + y, beside + x, ...extent], maskAt);
}

// To that width. Each pixel becomes the mean of the area that it covers, so that no cell is lost.
function reduced({ data, width, height }, across) {
  const image = new ImageData(across, Math.max(1, Math.round(height * across / width)));
  const [wide, high] = [width / image.width, height / image.height];
  for (let row = 0, to = 0; row < image.height; row++) {
    const top = row * high, bottom = Math.min(height, top + high);
    for (let column = 0; column < across; column++) {
      const left = column * wide, right = Math.min(width, left + wide);
      let red = 0, green = 0, blue = 0;
      for (let y = Math.floor(top); y < bottom; y++) {
        const rowShare = (Math.min(y + 1, bottom) - Math.max(y, top)) / (wide * high);
        for (let x = Math.floor(left), from = 4 * (y * width + x); x < right; x++, from += 4) {
          const share = rowShare * (Math.min(x + 1, right) - Math.max(x, left));
          red += share * data[from];
          green += share * data[from + 1];
          blue += share * data[from + 2];
        }
      }
      image.data[to++] = red;
      image.data[to++] = green;
      image.data[to++] = blue;
      image.data[to++] = 255;
    }
  }
  return image;
}

function enlarged({ data, width, height }, times) {
  const image = new ImageData(width * times, height * times);
  const [from, to] = [data, image.data].map(({ buffer }) => new Uint32Array(buffer));
  for (let y = 0, at = 0; y < image.height; y++) {
    for (let x = 0, start = Math.floor(y / times) * width; x < width; x++) {
      for (let copy = 0; copy < times; copy++) to[at++] = from[start + x];
    }
  }
  return image;
}

// Browsers skip pixels as they reduce, and blur as they enlarge smoothly. This leaves them little to do.
function suitedTo(canvas, image) {
  if (!canvas.classList.contains("smooth")) return image;
  const across = Math.max(1, Math.round(parseFloat(canvas.style.width) * devicePixelRatio));
  if (across < image.width) return reduced(image, across);
  const times = Math.ceil(across / image.width);
  return image.width * image.height * times ** 2 <= MOST_ENLARGED_PIXELS ? enlarged(image, times) : image;
}

class Drawing {
  constructor(canvas) {
    this.sizes = settings.bands.map(([height, width]) => [width, height]);
    this.canvases = this.sizes.map(([width, height], place) => {
      const made = place ? Object.assign(document.createElement("canvas"), { className: "band", ariaHidden: true }) : canvas;
      if (place) canvas.parentNode.append(made);
      made.style.aspectRatio = `${width} / ${height}`;
      return made;
    });
    this.images = [];
    this.unpacked = []; // For each region, its latest data and pixels.
    // A region that did not change is stored once.
    items.forEach((item, index) => item.regions &&= item.regions.map((data, place) => data ?? items[index - 1].regions[place]));
  }

  // Resolves to an image for each canvas. What is not cells comes as regions of pixels.
  async prepare(item, panels) {
    const images = this.sizes.map((size) => new ImageData(...size));
    for (const [place, [band, ...box]] of settings.regions.entries()) {
      const data = item.regions[place];
      if (this.unpacked[place]?.data !== data) this.unpacked[place] = { data, pixels: pixelsOf({ data, depth: settings.depth, box }) };
      paste(images[band], await this.unpacked[place].pixels, box);
    }
    await Promise.all(panels.map((panel) => drawPanel(images[0], panel)));
    return images;
  }

  paint(images = this.images) {
    this.images = images;
    images.forEach((whole, place) => {
      const canvas = this.canvases[place];
      const image = suitedTo(canvas, whole);
      if (canvas.width !== image.width || canvas.height !== image.height) Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext("2d").putImageData(image, 0, 0);
    });
  }
}
