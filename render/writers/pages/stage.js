// The viewport on a picture, which zooms and pans. A point is [x, y], as fractions of the picture's size.

const UNEVEN_BELOW = 4; // Screen pixels for each of ours. With more, one extra here and there does not show.
const LEAST_FILL = 0.85;
const SLIT = 160;

const isWhole = (number) => Math.abs(number - Math.round(number)) < 0.01;

class Stage {
  // `sizes` has the [width, height] of the picture's canvases from top to bottom, in their own pixels.
  // `subject(width)` may return the point to zoom on. With `fills`, Fit may blur edges rather than stay small.
  constructor(element, zoomControl, { sizes, naturalWidth, fills = false, subject, onresize }) {
    Object.assign(this, { element, zoomControl, sizes, naturalWidth, fills, subject, onresize });
    zoomControl.onchange = () => this.resize(this.subject?.(this.widthAt(zoomControl.value)));
  }

  get tallness() {
    return this.sizes.reduce((sum, [width, height]) => sum + height / width, 0);
  }

  widthAt(zoom) {
    if (zoom !== "fit") return this.naturalWidth * zoom;
    const room = Math.floor(Math.min(this.element.offsetWidth, parseFloat(getComputedStyle(this.element).maxHeight) / this.tallness));
    // A whole number of device pixels for each picture pixel keeps all cells the same size.
    const once = this.sizes[0][0] / devicePixelRatio;
    const times = room / once;
    const isWasteful = this.fills && times < UNEVEN_BELOW && Math.floor(times) < LEAST_FILL * times;
    return times < 1 || isWasteful ? room : Math.floor(times) * once;
  }

  // Selects the next larger or smaller zoom. Fit counts as whatever size it now has.
  zoomBy(direction) {
    const gain = ({ value }) => direction * (this.widthAt(value) - this.width);
    const [next] = [...this.zoomControl.options].filter((option) => gain(option) >= 1).sort((a, b) => gain(a) - gain(b));
    if (!next) return;
    next.selected = true;
    this.zoomControl.onchange();
  }

  resize(point = this.middle) {
    this.width = this.widthAt(this.zoomControl.value);
    this.element.querySelectorAll("canvas").forEach((canvas, place) => {
      const times = this.width * devicePixelRatio / (this.sizes[place] ?? this.sizes[0])[0];
      canvas.style.width = `${this.width}px`;
      // Sharp scaling drops rows as it reduces, and doubles only some as it enlarges a little.
      canvas.classList.toggle("smooth", times < 0.99 || (this.fills && times < UNEVEN_BELOW && !isWhole(times)));
    });
    // Keep the controls below the picture where they are at Fit, unless the viewport would be too short.
    const isHeld = this.fills && this.isAboveControls && this.zoomControl.value !== "fit";
    this.element.style.height = isHeld ? `${Math.max(SLIT, this.widthAt("fit") * this.tallness)}px` : "";
    this.centre(point);
    this.onresize?.();
  }

  pan(across, down) {
    const { element } = this;
    element.scrollBy(across * element.clientWidth / 4, down * element.clientHeight / 4);
  }

  centre([across, down]) {
    const { element } = this;
    element.scrollTo(across * element.scrollWidth - element.clientWidth / 2, down * element.scrollHeight - element.clientHeight / 2);
  }

  get middle() {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = this.element;
    return [(scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight];
  }

  // Returns whether a point in the browser's window is on the stage, and not on its scroll bars.
  holds(x, y) {
    const { left, top } = this.element.getBoundingClientRect();
    return left <= x && x <= left + this.element.clientWidth && top <= y && y <= top + this.element.clientHeight;
  }
}
