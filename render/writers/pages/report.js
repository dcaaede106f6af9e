// One section for each animation: an item with a title, then an item for each frame.

const animations = [];
for (const item of items) {
  // Failures left pending by an earlier version lack some fields.
  if ("title" in item) animations.push({ kind: "changed", tolerances: [], ignored: [], ...item, frames: [] });
  else animations.at(-1).frames.push({ clusters: [], ...item });
}

const main = document.querySelector("main");
const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

async function load(source) {
  if (!source) return null;
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  return image;
}

function showKind(parent, kind) {
  Object.assign(parent.querySelector(".kind"), { textContent: kind, className: `kind ${kind}` });
}

class Section {
  constructor(animation, number) {
    const { frames, width, height, isLone } = (this.animation = animation);
    this.root = main.appendChild(Object.assign(copyOf("animation"), { id: `animation-${number}` }));
    this.stops = frames.flatMap((frame, index) => (frame.differs ? [index] : []));
    this.describe(number);
    for (const canvas of this.root.querySelectorAll("canvas")) Object.assign(canvas, { width, height });
    this.find(".regions").append(...animation.ignored.map((box) => this.outline(box, "ignored")));
    this.transport = new Transport(this.root, {
      durations: frames.map((frame) => frame.milliseconds),
      captions: frames.map((frame) => frame.caption),
      plays: null,
      chart: this.stops.length > 0 && frames.map((frame) => Number(frame.differs)),
      stops: this.stops,
      stage: { sizes: [[width, height]], naturalWidth: width, subject: () => this.markInView() },
      prepare: (index) => this.prepare(index),
    });
    if (isLone) for (const part of this.root.querySelectorAll(".paired")) part.hidden = true;
    else this.enableWipe();
    this.keys = { n: () => this.jump(1), p: () => this.jump(-1), m: () => this.nextMark() };
    for (const [name, key] of [["next", "n"], ["previous", "p"], ["mark", "m"]]) {
      Object.assign(this.find(`[name=${name}]`), { onclick: this.keys[key], disabled: !this.stops.length });
    }
    this.find("[name=marks]").onchange = ({ target }) => (this.find(".marks").style.opacity = Number(target.checked));
    this.transport.start(this.stops[0] ?? 0);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  describe(number) {
    const { title, kind, summary, golden, advice, tolerances } = this.animation;
    showKind(this.root, kind);
    this.find("h2").textContent = title;
    this.find("pre").textContent = summary;
    this.find(".passes").hidden = kind !== "tolerated";
    this.find(".place").textContent = `${number} of ${animations.length}`;
    this.find(".place").hidden = this.find(".among").hidden = animations.length === 1;
    for (const [name, text] of Object.entries({ golden, advice, tolerances: tolerances.join(", ") })) {
      this.find(`.${name}`).textContent = text;
      this.find(`.${name}`).parentNode.hidden = !text;
    }
  }

  async prepare(index) {
    const frame = this.animation.frames[index];
    const images = await Promise.all([frame.actual, frame.expected ?? frame.actual].map(load));
    return () => {
      this.root.querySelectorAll("canvas").forEach((canvas, layer) => {
        canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
        if (images[layer]) canvas.getContext("2d").drawImage(images[layer], 0, 0);
      });
      Object.assign(this, { clusters: frame.clusters, mark: 0 });
      this.find(".marks").replaceChildren(...frame.clusters.map((box) => this.outline(box, "mark")));
      this.find("[name=mark]").disabled = !frame.clusters.length;
      this.find(".left-out").hidden = Boolean(frame.actual);
      const place = this.stops.indexOf(index) + 1;
      this.find("output").textContent = `${place ? place.toLocaleString("en") : "–"} of ${this.stops.length.toLocaleString("en")}`;
    };
  }

  middleOf([top, left, height, width]) {
    return [(left + width / 2) / this.animation.width, (top + height / 2) / this.animation.height];
  }

  outline([top, left, height, width], className) {
    const element = Object.assign(document.createElement("div"), { className });
    const { height: rows, width: columns } = this.animation;
    const insets = { top: top / rows, left: left / columns, bottom: 1 - (top + height) / rows, right: 1 - (left + width) / columns };
    // The style sheet sets the margin. A box at the picture's edge stays inside it, so that it is visible.
    for (const [side, share] of Object.entries(insets)) element.style[side] = `max(0px, ${100 * share}% - var(--margin))`;
    return element;
  }

  async jump(direction) {
    if (!this.stops.length) return;
    const stops = direction > 0 ? this.stops : this.stops.toReversed();
    await this.transport.seek(stops.find((stop) => (stop - this.transport.index) * direction > 0) ?? stops[0]);
    if (!this.markInView()) this.centreMark();
  }

  nextMark() {
    if (!this.clusters?.length) return;
    this.mark = (this.mark + 1) % this.clusters.length;
    this.centreMark();
    // At a zoom that shows every mark, nothing else would move.
    this.find(".marks").children[this.mark].animate({ outline: ["10px solid #ff00c8", "0 solid #ff00c8"] }, 400);
  }

  centreMark() {
    if (this.clusters?.length) this.transport.stage.centre(this.middleOf(this.clusters[this.mark]));
  }

  // Returns the centre of a mark in view, preferring the selected one, or undefined if none is in view.
  markInView() {
    const view = this.transport.stage.element.getBoundingClientRect();
    const picture = this.find(".screen").getBoundingClientRect();
    const inView = (this.clusters ?? []).map((box) => this.middleOf(box)).map(([across, down]) => {
      const [x, y] = [picture.left + across * picture.width, picture.top + down * picture.height];
      return view.left <= x && x <= view.right && view.top <= y && y <= view.bottom;
    });
    if (!inView.includes(true)) return undefined;
    if (!inView[this.mark]) this.mark = inView.indexOf(true);
    return this.middleOf(this.clusters[this.mark]);
  }

  // The wipe spans what is in view, so that its line is never lost when zoomed.
  enableWipe() {
    const [stage, screen, wipe] = [".stage", ".screen", "[name=wipe]"].map((selector) => this.find(selector));
    const span = () => Math.min(stage.clientWidth, screen.clientWidth);
    const place = () => screen.style.setProperty("--wipe", `${stage.scrollLeft + span() * wipe.value / 100}px`);
    wipe.oninput = stage.onscroll = place;
    const observer = new ResizeObserver(place);
    for (const element of [stage, screen]) observer.observe(element);
    screen.classList.add("wiped");
    screen.onpointerdown = screen.onpointermove = (event) => {
      // A finger pans, unless it is on the line.
      if (!event.buttons || (event.pointerType === "touch" && !event.target.matches(".divider"))) return;
      wipe.value = 100 * (event.clientX - screen.getBoundingClientRect().left - stage.scrollLeft) / span();
      place();
    };
  }

  get shareInView() {
    const { top, bottom, height } = this.root.getBoundingClientRect();
    return (Math.min(bottom, innerHeight) - Math.max(top, 0)) / Math.min(height, innerHeight);
  }
}

function writeIndex(sections) {
  const counts = new Map();
  for (const { root, animation: { kind, title, summary } } of sections) {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    const entry = main.querySelector("ol").appendChild(copyOf("entry"));
    showKind(entry, kind);
    Object.assign(entry.querySelector("a"), { textContent: title, href: `#${root.id}` });
    entry.querySelector("small").textContent = summary.replaceAll("\n", "; ");
  }
  const tally = [...counts].map(([kind, count]) => `${count} ${kind}`).join(", ");
  document.title = main.querySelector("h1").textContent = `${sections.length} animations: ${tally}`;
  main.querySelector("nav").hidden = false;
}

// Keys go to the section that was last used, until it is scrolled away.
function routeKeys(sections) {
  let current;
  const choose = (chosen) => {
    current = chosen;
    for (const { root } of sections) root.classList.toggle("current", root === chosen.root);
  };
  const follow = () => {
    const best = sections.reduce((a, b) => (b.shareInView > a.shareInView ? b : a));
    if (current.shareInView >= best.shareInView / 2 || best === current) return;
    if (current.root.contains(document.activeElement)) document.activeElement.blur();
    choose(best);
  };
  const move = (by) => () => {
    const { root } = sections[sections.indexOf(current) + by] ?? current;
    root.scrollIntoView();
    root.focus({ preventScroll: true });
  };
  choose(sections[0]);
  for (const section of sections) section.root.addEventListener("focusin", () => choose(section));
  addEventListener("scroll", follow);
  addEventListener("keydown", (event) => current.transport.press(event, { ...current.keys, j: move(1), k: move(-1) }));
}

const sections = animations.map((animation, index) => new Section(animation, index + 1));
if (sections.length > 1) writeIndex(sections);
if (sections.length) routeKeys(sections);
else main.textContent = "No differences.";
// The browser tried to scroll to the URL's fragment before its section existed.
document.getElementById(location.hash.slice(1))?.scrollIntoView();
