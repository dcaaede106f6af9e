// The player's canvases. The first holds the grid, and any others a legend or a chart.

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

// Each square of that side becomes its mean.
function reduced({ data, width, height }, side) {
  const image = new ImageData(Math.ceil(width / side), Math.ceil(height / side));
  for (let top = 0, to = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      const bottom = Math.min(height, top + side);
      const right = Math.min(width, left + side);
      for (let channel = 0; channel < 3; channel++) {
        let sum = 0;
        for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) sum += data[4 * (y * width + x) + channel];
        image.data[to++] = sum / ((bottom - top) * (right - left));
      }
      image.data[to++] = 255;
    }
  }
  return image;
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

  // Browsers skip pixels when they reduce a canvas to under half, so we do that part ourselves.
  paint(images = this.images) {
    this.images = images;
    images.forEach((whole, place) => {
      const canvas = this.canvases[place];
      const side = Math.floor(whole.width / Math.max(1, parseFloat(canvas.style.width) * devicePixelRatio));
      const image = side > 1 ? reduced(whole, side) : whole;
      if (canvas.width !== image.width || canvas.height !== image.height) Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext("2d").putImageData(image, 0, 0);
    });
  }
}
