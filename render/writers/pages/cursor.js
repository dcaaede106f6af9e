// The cell that is explained: the one under the mouse, or else one chosen by a click, a tap or keys.

const GAP = 12; // Pixels between a cell and its explanation.
const FINGER = 16; // Pixels by which a tap may miss.
const SMALLEST_MARKER = 8;

class Cursor {
  // `onchoose` is called when the reader has chosen a cell, and its explanation is ready.
  constructor(root, stage, onchoose) {
    Object.assign(this, { stage, onchoose, pointer: null, chosen: null });
    [this.canvas, this.marker, this.note, this.controls] = ["canvas", ".marker", ".explanation", ".transport"].map((selector) => root.querySelector(selector));
  }

  listen() {
    const { canvas } = this;
    const point = (event) => {
      this.pointer = event;
      this.refresh();
    };
    canvas.onpointermove = (event) => point(event.pointerType === "touch" ? null : event);
    canvas.onpointerleave = () => point(null);
    canvas.onclick = (event) => {
      const cell = this.cellUnder(event);
      this.choose(String(cell) === String(this.chosen) || this.isNearMiss(event) ? null : cell);
    };
    // A phone has no Escape.
    addEventListener("pointerup", ({ pointerType, target }) => pointerType === "touch" && !target.closest(".screen, .transport") && this.choose(null));
    addEventListener("scroll", () => this.refresh(), true);
  }

  get isInUse() {
    return Boolean(this.pointer || this.chosen);
  }

  // Screen pixels for each of the picture's.
  get zoom() {
    return this.stage.width / settings.width;
  }

  get words() {
    return this.chosen && this.picture.explain?.(this.chosen);
  }

  show(picture) {
    this.picture = picture;
    this.refresh();
  }

  panelOf(cell) {
    return this.picture.panels[cell[2]];
  }

  isShown(cell) {
    return holds(this.panelOf(cell).shown, cell);
  }

  cellUnder({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const cells = this.picture.panels.map((panel) => panel.cellAt((clientX - left) / this.zoom, (clientY - top) / this.zoom));
    return (this.stage.holds(clientX, clientY) && cells.find((cell) => this.isShown(cell))) || null;
  }

  // Whether a finger was after the chosen cell, which is too small to hit.
  isNearMiss({ pointerType, clientX, clientY }) {
    const { x, y, width } = this.marker.getBoundingClientRect();
    const miss = Math.hypot(clientX - x - width / 2, clientY - y - width / 2);
    return pointerType === "touch" && this.chosen && width <= SMALLEST_MARKER && miss < FINGER;
  }

  async choose(cell) {
    this.chosen = cell;
    this.refresh();
    if (!cell) return;
    await this.picture.loadExplainer();
    this.onchoose();
  }

  // As `choose`, for keys: the mouse gives way, and the cell comes into view.
  go(cell) {
    this.pointer = null;
    this.choose(cell && this.panelOf(cell).nearestShown(cell));
    if (!cell) return;
    this.marker.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.refresh();
  }

  refresh() {
    const { picture, marker, note } = this;
    const cell = picture && ((this.pointer && this.cellUnder(this.pointer)) ?? this.chosen);
    marker.hidden = !cell || !this.isShown(cell);
    note.hidden = true;
    if (!cell) return;
    const size = Math.max(SMALLEST_MARKER, this.panelOf(cell).size * this.zoom);
    const [left, top] = this.panelOf(cell).middleOf(cell).map((at) => at * this.zoom - size / 2);
    marker.style.cssText = `left:${left}px;top:${top}px;width:${size}px;height:${size}px`;
    if (!picture.explain) return void picture.loadExplainer().then(() => this.refresh());
    note.textContent = picture.explain(cell);
    this.placeNote();
  }

  // Near the cell, and never over the caption or the controls. Above is best, clear of a finger.
  placeNote() {
    const { note, marker } = this;
    const [cell, stage, controls] = [marker, this.stage.element, this.controls].map((part) => part.getBoundingClientRect());
    const { clientHeight } = document.documentElement;
    const floor = this.stage.isAboveControls ? Math.min(stage.bottom, clientHeight) : clientHeight;
    // A cell that has left the camera has no marker, and is explained in the corner.
    const [top, bottom] = marker.hidden ? [stage.top, stage.top] : [Math.max(cell.top, stage.top, 0), Math.min(cell.bottom, stage.bottom, floor)];
    const [left, right] = marker.hidden ? [stage.left, stage.left] : [Math.max(cell.left, stage.left), Math.min(cell.right, stage.right)];
    note.hidden = !marker.hidden && (top >= bottom || left >= right); // It has been scrolled away.
    note.style.maxWidth = `min(24rem, ${stage.width}px)`;
    const { offsetWidth: width, offsetHeight: height } = note;
    let [x, y] = [(left + right - width) / 2, top - height - GAP];
    if (y < 0) y = bottom + 2 * GAP;
    if (y + height > floor && height <= floor) {
      y = top > floor - bottom ? 0 : floor - height;
      x = left - stage.left > stage.right - right ? left - GAP - width : right + GAP;
    } else if (y + height > floor) y = this.stage.isAboveControls ? controls.bottom + GAP : 0;
    note.style.left = `${Math.max(stage.left, Math.min(stage.right - width, x))}px`;
    note.style.top = `${y}px`;
  }
}
