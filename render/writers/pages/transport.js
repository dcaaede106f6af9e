// The controls that every page shares: play, step, scrub, speed, zoom, keys and a seeking chart.

const { settings, items } = JSON.parse(document.getElementById("data").textContent);

const SNAP_PIXELS = 8;

async function inflate(base64) {
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

class Transport {
  // `prepare(index)` resolves to a function that paints that picture. In `chart`, a value may
  // be "infinite". `plays` is null for ever. A click on the chart snaps to the pictures in `stops`.
  // `subject()` may give the point to zoom on, as `centre` takes it. The page hands keys to `press`.
  constructor(root, { durations, plays, chart, prepare, naturalWidth, flashes = false, stops = [], subject }) {
    Object.assign(this, { root, durations, plays, prepare, naturalWidth, stops, subject, index: 0, played: 0 });
    this.stage = root.querySelector(".stage");
    root.querySelector(".transport").append(document.getElementById("transport").content.cloneNode(true));
    for (const control of root.querySelectorAll(".transport [name]")) this[control.name + "Control"] = control;
    this.last = this.scrubControl.max = durations.length - 1;
    this.scrubControl.oninput = () => this.seek(this.scrubControl.valueAsNumber);
    this.playControl.onclick = () => this.toggle();
    this.backControl.onclick = () => this.seek(this.index - 1);
    this.forwardControl.onclick = () => this.seek(this.index + 1);
    this.zoomControl.onchange = () => this.zoom();
    addEventListener("resize", () => this.resize());
    const shortest = durations.reduce((a, b) => Math.min(a, b));
    for (const option of this.speedControl.options) {
      if ((flashes || option.value > 1) && shortest / option.value < 170) option.text += " (may flash)";
    }
    this.plot(chart);
    this.resize();
  }

  async show(index) {
    this.index = this.scrubControl.value = index;
    const paint = await this.prepare(index);
    if (index !== this.index) return; // Overtaken by a later request.
    paint();
    const cursor = this.root.querySelector(".cursor");
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, index + 0.5);
    this.root.dataset.picture = index;
  }

  seek(index) {
    this.pause();
    return this.show(Math.max(0, Math.min(this.last, index)));
  }

  pause() {
    clearTimeout(this.timer);
    this.playing = false;
    this.playControl.textContent = "Play";
  }

  toggle() {
    if (this.playing) return this.pause();
    this.playing = true;
    this.playControl.textContent = "Pause";
    this.played = 0;
    this.advance(this.index === this.last ? 0 : this.index, performance.now());
  }

  advance(index, due) {
    this.show(index);
    // Counting from when the picture was due keeps the total time true.
    const now = performance.now();
    const next = Math.max(due, now - 50) + this.durations[index] / this.speedControl.value;
    this.timer = setTimeout(() => {
      if (index === this.last && ++this.played === this.plays) this.pause();
      else this.advance(index === this.last ? 0 : index + 1, next);
    }, next - now);
  }

  press(event, pageKeys = {}) {
    const nudge = (select, by) => {
      select.selectedIndex = Math.max(0, Math.min(select.length - 1, select.selectedIndex + by));
      select.dispatchEvent(new Event("change"));
    };
    const pan = (across, down) => () => this.stage.scrollBy(across * this.stage.clientWidth / 4, down * this.stage.clientHeight / 4);
    const panKeys = { ArrowLeft: pan(-1, 0), ArrowRight: pan(1, 0), ArrowUp: pan(0, -1), ArrowDown: pan(0, 1) };
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.index - 1),
      ArrowRight: () => this.seek(this.index + 1),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
      "[": () => nudge(this.speedControl, -1),
      "]": () => nudge(this.speedControl, 1),
      "-": () => nudge(this.zoomControl, -1),
      "+": () => nudge(this.zoomControl, 1),
      "=": () => nudge(this.zoomControl, 1),
      ...(event.shiftKey && panKeys),
      ...pageKeys,
    }[event.key];
    const slides = !event.shiftKey && /^(Arrow|Home|End)/.test(event.key);
    const usedByControl = event.key === " "
      ? event.target.matches("button, select, [type=checkbox]")
      : slides && event.target.matches("[name=wipe]");
    if (!action || usedByControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  zoom() {
    this.resize(this.subject?.());
  }

  // A point is its shares of the picture's width and height.
  centre([across, down]) {
    const { stage } = this;
    stage.scrollTo(across * stage.scrollWidth - stage.clientWidth / 2, down * stage.scrollHeight - stage.clientHeight / 2);
  }

  get middle() {
    const { stage } = this;
    return [(stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth, (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight];
  }

  resize(point = this.middle) {
    const canvases = this.root.querySelectorAll("canvas");
    const { width } = canvases[0];
    const stacked = [canvases[0], ...this.root.querySelectorAll(".band")];
    const height = stacked.reduce((sum, part) => sum + part.height * width / part.width, 0);
    let shown = this.naturalWidth * this.zoomControl.value;
    if (this.zoomControl.value === "fit") {
      const room = Math.min(this.root.clientWidth, parseFloat(getComputedStyle(this.stage).maxHeight) * width / height);
      // A whole number of device pixels for each of ours keeps cells equal.
      const times = room * devicePixelRatio / width;
      shown = times < 1 ? room : Math.floor(times) * width / devicePixelRatio;
    }
    for (const canvas of canvases) canvas.style.width = `${shown}px`;
    this.centre(point);
  }

  plot(values) {
    const chart = this.root.querySelector(".chart");
    if (!values) return void (chart.style.display = "none");
    const top = values.reduce((most, value) => (value > most ? value : most), 1);
    const bar = (index, height) => (height ? `M${index + 0.1} 1v${-height}h0.8V1z` : "");
    const path = (height) => values.map((value, index) => bar(index, height(value))).join("");
    chart.setAttribute("viewBox", `0 0 ${values.length} 1`);
    chart.querySelector(".bars").setAttribute("d", path((value) => (value > 0 ? Math.max(0.05, value / top) : 0)));
    chart.querySelector(".endless").setAttribute("d", path((value) => Number(value === "infinite")));
    chart.onpointerdown = chart.onpointermove = (event) => {
      if (!event.buttons) return;
      const { left, width } = chart.getBoundingClientRect();
      const pointed = Math.floor((event.clientX - left) / width * values.length);
      const away = (stop) => Math.abs(stop - pointed) / values.length * width;
      const [nearest] = this.stops.filter((stop) => away(stop) <= SNAP_PIXELS).sort((a, b) => away(a) - away(b));
      this.seek(nearest ?? pointed);
    };
  }
}
