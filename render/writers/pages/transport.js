// The controls that every page shares: play, step, scrub, speed, zoom, keys and a seeking chart.

const { settings, items } = JSON.parse(document.getElementById("data").textContent);

async function inflate(base64) {
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

class Transport {
  // `prepare(index)` resolves to a function that paints that picture. In `chart`, a value may
  // be "infinite". `plays` is null for ever.
  constructor(root, { durations, plays, chart, prepare, naturalWidth, keys = root, flashes = false }) {
    Object.assign(this, { root, durations, plays, prepare, naturalWidth, index: 0, played: 0 });
    root.querySelector(".transport").append(document.getElementById("transport").content.cloneNode(true));
    for (const control of root.querySelectorAll(".transport [name]")) this[control.name + "Control"] = control;
    this.last = this.scrubControl.max = durations.length - 1;
    this.scrubControl.oninput = () => this.seek(this.scrubControl.valueAsNumber);
    this.playControl.onclick = () => this.toggle();
    this.backControl.onclick = () => this.seek(this.index - 1);
    this.forwardControl.onclick = () => this.seek(this.index + 1);
    this.zoomControl.onchange = () => this.resize();
    addEventListener("resize", () => this.resize());
    keys.addEventListener("keydown", (event) => this.press(event));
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

  press(event) {
    const nudge = (select, by) => {
      select.selectedIndex = Math.max(0, Math.min(select.length - 1, select.selectedIndex + by));
      this.resize();
    };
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
    }[event.key];
    const usedByControl = event.target.matches(event.key === " " ? "button, select, [type=checkbox]" : "[name=wipe]");
    if (!action || usedByControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  resize() {
    const canvases = this.root.querySelectorAll("canvas");
    const { width } = canvases[0];
    const stacked = [canvases[0], ...this.root.querySelectorAll(".band")];
    const height = stacked.reduce((sum, part) => sum + part.height * width / part.width, 0);
    let shown = this.naturalWidth * this.zoomControl.value;
    if (this.zoomControl.value === "fit") {
      const room = Math.min(this.root.clientWidth, Math.max(200, innerHeight - 220) * width / height);
      // A whole number of device pixels for each of ours keeps cells equal.
      const times = room * devicePixelRatio / width;
      shown = times < 1 ? room : Math.floor(times) * width / devicePixelRatio;
    }
    const stage = this.root.querySelector(".stage");
    const across = (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth;
    const down = (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight;
    for (const canvas of canvases) canvas.style.width = `${shown}px`;
    stage.scrollTo(across * stage.scrollWidth - stage.clientWidth / 2, down * stage.scrollHeight - stage.clientHeight / 2);
  }

  plot(values) {
    const chart = this.root.querySelector(".chart");
    if (!values) return void (chart.style.display = "none");
    const top = values.reduce((most, value) => (value > most ? value : most), 1);
    const bar = (index, height) => `M${index + 0.1} 1v${-height}h0.8V1z`;
    const path = (height) => values.map((value, index) => bar(index, height(value))).join("");
    chart.setAttribute("viewBox", `0 0 ${values.length} 1`);
    chart.querySelector(".bars").setAttribute("d", path((value) => (value > 0 ? Math.max(0.05, value / top) : 0)));
    chart.querySelector(".endless").setAttribute("d", path((value) => Number(value === "infinite")));
    chart.onpointerdown = chart.onpointermove = (event) => {
      const { left, width } = chart.getBoundingClientRect();
      if (event.buttons) this.seek(Math.floor((event.clientX - left) / width * values.length));
    };
  }
}
