// The player's canvases. The first holds the grid, and any others a legend or a chart.

const MOST_ENLARGED_PIXELS = 8e6;

const palette = new Uint32Array(Uint8Array.from(settings.palette.flatMap((rgb) => [...rgb, 255])).buffer);
const tiles = Uint32Array.from(await inflate(settings.tiles), (index) => palette[index]);

function fromValues([width, height], depth, valueAt) {
  const image = new ImageData(width, height);
  const [pixels, rgba] = [new Uint32Array(image.data.buffer), new DataView(image.data.buffer)];
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (depth === TRUE_COLOUR) rgba.setUint32(4 * at, valueAt(y, x) << 8 | 255);
      else pixels[at] = palette[valueAt(y, x)];
    }
  }
  return image;
}

function fromTiles([top, left, rows, columns], shadeAt) {
  const { side, depth } = settings;
  if (depth === TRUE_COLOUR) return fromValues([columns, rows], depth, (y, x) => shadeAt(top + y, left + x));
  const width = columns * side;
  const image = new ImageData(width, rows * side);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      let from = shadeAt(top + row, left + column) * side * side;
      for (let y = row * side; y < (row + 1) * side; y++) {
        for (let x = column * side; x < (column + 1) * side; x++) pixels[y * width + x] = tiles[from++];
      }
    }
  }
  return image;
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
    const [, , rows, columns] = settings.area;
    // What cannot be drawn from cells comes as pixels: a legend, a chart, or the grid under marks.
    this.bandSizes = settings.bands.map(([height, width]) => [width, height]);
    this.sizes = settings.composed ? this.bandSizes : [[columns * settings.side, rows * settings.side], ...this.bandSizes];
    this.canvases = this.sizes.map(([width, height], place) => {
      const made = place ? Object.assign(document.createElement("canvas"), { className: "band", ariaHidden: true }) : canvas;
      if (place) canvas.parentNode.append(made);
      made.style.aspectRatio = `${width} / ${height}`;
      return made;
    });
    this.images = [];
    // A band that did not change is stored once.
    items.forEach((item, index) => item.bands &&= item.bands.map((data, place) => data ?? items[index - 1].bands[place]));
  }

  // Resolves to an image for each canvas.
  async prepare(item, shadeAt) {
    const depth = settings.pixelDepth;
    const bands = await Promise.all(this.bandSizes.map(async ([width, height], place) =>
      fromValues([width, height], depth, await unpack({ data: item.bands[place], depth, box: [0, 0, height, width] }))));
    return settings.composed ? bands : [fromTiles(areaOf(item), shadeAt), ...bands];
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
