// The controls that every page shares: play, step, scrub, speed, keys and what a screen reader hears.

const { settings, items } = JSON.parse(document.getElementById("data").textContent);

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const onArrows = (act) => Object.fromEntries(Object.entries(ARROWS).map(([key, way]) => [key, () => act(...way)]));

// Space operates a control that was reached with Tab. After a click, it plays or pauses instead.
let focusCameFromPointer = false;
addEventListener("pointerdown", () => (focusCameFromPointer = true), true);
addEventListener("keydown", ({ key }) => (focusCameFromPointer &&= key !== "Tab"), true);

class Transport {
  // `prepare(index)` resolves to a function that paints that picture, and `describe(index)` puts it
  // into words. `plays` is null for ever. `chart` and `stops` are for the Chart, and `stage` is for
  // the Stage. The page hands keys to `press`.
  constructor(root, { durations, captions, plays, chart, prepare, describe, stage, flashes = false, stops = [] }) {
    Object.assign(this, { root, durations, captions, plays, prepare, index: 0, played: 0 });
    this.describe = describe ?? ((index) => captions[index]);
    root.querySelector(".transport").append(document.getElementById("transport").content.cloneNode(true));
    for (const control of root.querySelectorAll(".transport [name]")) this[control.name + "Control"] = control;
    this.facts = root.querySelector(".facts");
    this.stage = new Stage(root.querySelector(".stage"), this.zoomControl, stage);
    if (chart) this.chart = new Chart(root.querySelector(".chart"), chart, stops, (index) => this.seek(index));
    else root.querySelector(".chart").style.display = "none";
    this.last = this.scrubControl.max = durations.length - 1;
    this.scrubControl.oninput = () => this.seek(this.scrubControl.valueAsNumber);
    this.playControl.onclick = () => this.toggle();
    this.backControl.onclick = () => this.seek(this.index - 1);
    this.forwardControl.onclick = () => this.seek(this.index + 1);
    addEventListener("resize", () => this.layOut());
    const shortest = durations.reduce((a, b) => Math.min(a, b));
    for (const option of this.speedControl.options) {
      if ((flashes || option.value > 1) && shortest / option.value < 170) option.text += " (may flash)";
    }
  }

  // Reserves the height of the tallest caption, so that nothing moves, and gives the picture the rest.
  layOut() {
    const { facts, stage } = this;
    const most = (measure) => this.captions.reduce((a, b) => (measure(b) > measure(a) ? b : a));
    facts.style.height = "";
    const heights = [most((text) => text.length), most((text) => text.split("\n").length)].map((text) => {
      facts.textContent = text;
      return Math.ceil(facts.getBoundingClientRect().height);
    });
    facts.style.height = `${Math.max(...heights)}px`;
    facts.textContent = this.captions[this.painted] ?? "";
    const [picture, controls] = [stage.element, this.root.querySelector(".transport")].map((part) => part.getBoundingClientRect());
    stage.isAboveControls = controls.left < picture.right;
    const below = stage.isAboveControls ? controls.bottom - picture.bottom : 0;
    stage.element.style.setProperty("--taken", `${picture.top + scrollY + below}px`);
    stage.resize();
  }

  // Resolves once that picture, or one asked for since, is painted.
  show(index) {
    this.index = this.scrubControl.value = index;
    return (this.painting ??= this.catchUp());
  }

  // One picture is prepared at a time, and always painted. Those asked for meanwhile are dropped.
  async catchUp() {
    try {
      do {
        const { index } = this;
        (await this.prepare(index))();
        this.painted = this.root.dataset.picture = index;
        this.facts.textContent = this.captions[index];
        this.chart?.point(index);
      } while (this.painted !== this.index);
    } finally {
      this.painting = null;
    }
    if (!this.playing) this.announce();
  }

  announce() {
    const words = this.describe(this.painted);
    this.scrubControl.setAttribute("aria-valuetext", words);
    if (document.activeElement !== this.scrubControl) this.say(words); // Or it would be heard twice.
  }

  say(words) {
    this.root.querySelector(".spoken").textContent = words;
  }

  // The first picture is not announced: nobody has asked for it.
  async start(index) {
    this.layOut();
    await this.show(index);
    this.say("");
  }

  seek(index) {
    const shown = this.show(Math.max(0, Math.min(this.last, index)));
    this.pause();
    return shown;
  }

  pause() {
    clearTimeout(this.timer);
    this.playing = false;
    this.playControl.textContent = "Play";
    if (!this.painting) this.announce();
  }

  toggle() {
    if (this.playing) return this.pause();
    this.playing = true;
    this.playControl.textContent = "Pause";
    this.scrubControl.setAttribute("aria-valuetext", "playing");
    this.played = 0;
    this.advance(this.index === this.last ? 0 : this.index, performance.now());
  }

  // Times each picture from when it was due, so that delays do not add up. The last is never dropped.
  advance(index, due) {
    const now = performance.now();
    const length = () => this.durations[index] / this.speedControl.value;
    for (; index < this.last && due + length() < now; index++) due += length();
    this.show(index);
    const next = (index === this.last ? Math.max(due, now - 50) : due) + length();
    this.timer = setTimeout(async () => {
      if (index !== this.last) return this.advance(index + 1, next);
      const { timer } = this;
      await this.painting;
      if (!this.playing || timer !== this.timer) return;
      if (++this.played === this.plays) this.pause();
      else this.advance(0, Math.max(next, performance.now() - 50));
    }, next - now);
  }

  press(event, pageKeys = {}) {
    const { speedControl: speed, stage } = this;
    const hasten = (by) => () => (speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by)));
    const step = (by) => () => this.seek(this.index + by);
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      ",": step(-1),
      ".": step(1),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
      "[": hasten(-1),
      "]": hasten(1),
      "-": () => stage.zoomBy(-1),
      "+": () => stage.zoomBy(1),
      "=": () => stage.zoomBy(1),
      ...pageKeys,
      ...(event.shiftKey && onArrows((across, down) => stage.pan(across, down))),
    }[event.key];
    const wouldOperate = event.key === " " && event.target.matches("button, select, [type=checkbox]");
    const wouldSlide = !event.shiftKey && /^(Arrow|Home|End)/.test(event.key) && event.target.matches("[name=wipe]");
    // Many keyboards type brackets with AltGr, which may come as Ctrl and Alt, or with Option.
    const isTyped = event.altKey && "[]".includes(event.key);
    const isShortcut = event.metaKey || (!isTyped && (event.ctrlKey || event.altKey));
    if (!action || (wouldOperate && !focusCameFromPointer) || wouldSlide || isShortcut) return;
    if (wouldOperate) event.target.blur(); // Some browsers would operate it as the key comes up.
    event.preventDefault();
    action();
  }
}
