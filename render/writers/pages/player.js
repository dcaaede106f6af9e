// An animation, drawn from its cells and tiles, with an explanation of any cell.

const SMALLEST_READABLE = 0.8; // Of the picture's own size.
const MOST_COLUMNS = 4;

const root = document.querySelector("main");
const find = (selector) => root.querySelector(selector);
const drawing = new Drawing(find("canvas"));

async function prepare(index) {
  const panels = await Promise.all(items[index].panels.map((data, number) => new Panel(number, data).load()));
  let loading;
  const picture = {
    panels,
    // Explaining takes more unpacking, which most pictures never need.
    loadExplainer: () => (loading ??= explainerOf(panels).then((made) => (picture.explain = made))),
  };
  const [images] = await Promise.all([drawing.prepare(items[index], panels), cursor.isInUse && picture.loadExplainer()]);
  return () => {
    drawing.paint(images);
    cursor.show(picture);
    writePanelWords(items[index].words);
  };
}

// Panels' labels and captions are pixels. Where those are too small to read, they are text as well.
function writePanelWords(captions = items[transport.painted ?? 0].words) {
  const list = find(".panel-words");
  const texts = (captions ?? []).map((caption, number) => {
    const { name, title } = settings.panels[number];
    return [caption.startsWith(`${name}: `) ? "" : name, title, caption].filter(Boolean).join("\n");
  });
  list.hidden = !captions || stage.width >= SMALLEST_READABLE * settings.width;
  list.style.gridTemplateColumns = `repeat(${Math.min(MOST_COLUMNS, settings.columns)}, minmax(0, 1fr))`;
  list.replaceChildren(...texts.map((textContent) => Object.assign(document.createElement("span"), { textContent })));
}

// Each picture's charted value, or a list of them if the panels differ.
function chartedValues() {
  const values = items.map((item) => item.charted);
  const areAlike = Array.isArray(values[0]) && values.every((all) => all.every((value) => value === all[0]));
  return areAlike ? values.map(([first]) => first) : values;
}

function describe(index) {
  const { caption, step } = items[index];
  const namesStep = new RegExp(`step +${step}\\b`, "i").test(caption);
  return [!namesStep && `step ${step}`, caption, cursor.words].filter(Boolean).join(". ");
}

// In the picture's own pixels: the middle of what is in view, and the nearest thing there to see.
function surveyView() {
  const [view, grid] = [stage.element, find("canvas")].map((part) => part.getBoundingClientRect());
  const [left, right] = [Math.max(view.left, grid.left), Math.min(view.right, grid.right)].map((x) => (x - grid.left) / cursor.zoom);
  const [top, bottom] = [Math.max(view.top, grid.top), Math.min(view.bottom, grid.bottom)].map((y) => (y - grid.top) / cursor.zoom);
  const middle = [(left + right) / 2, (top + bottom) / 2];
  const central = nearestCell(cursor.picture.panels, ...middle);
  const panel = cursor.panelOf(central);
  const valueAt = (row, column) => panel.numberAt(row, column) * 2 ** 24 + (panel.colorAt?.(row, column) ?? 0);
  const [first, last] = [[left, top], [right, bottom]].map((corner) => panel.nearestShown(panel.cellAt(...corner)));
  const inView = [first[0], first[1], last[0] - first[0] + 1, last[1] - first[1] + 1];
  const cell = nearestOfInterest(valueAt, inView, central);
  return { middle, sight: cell ? panel.middleOf(cell) : middle };
}

// Zoom goes to the chosen cell, or else leaves the middle only if nothing would be near it.
function subject(width) {
  const { chosen, picture } = cursor;
  if (!picture) return undefined;
  const { middle, sight } = surveyView();
  const away = Math.hypot(sight[0] - middle[0], sight[1] - middle[1]) * width / settings.width;
  const isNear = away < Math.min(stage.element.clientWidth, stage.element.clientHeight) / 4;
  const [x, y] = chosen && cursor.isShown(chosen) ? cursor.panelOf(chosen).middleOf(chosen) : isNear ? middle : sight;
  return [x / settings.width, y * cursor.zoom / find(".screen").offsetHeight];
}

// The next cell that way, which at the edge of a panel is in the nearest panel beyond it.
function cellBeside(cell, across, down) {
  const next = [cell[0] + down, cell[1] + across, cell[2]];
  if (cursor.isShown(next) || !cursor.isShown(cell)) return next;
  const own = cursor.panelOf(cell);
  const [x, y] = own.middleOf(cell);
  const liesThatWay = (panel) => {
    const [left, top] = panel.middleOf(panel.nearestTo(x, y).cell);
    return panel !== own && (left - x) * across + (top - y) * down > Math.abs((left - x) * down + (top - y) * across);
  };
  return nearestCell(cursor.picture.panels.filter(liesThatWay), x, y) ?? next;
}

// The picture takes the arrows while it has the focus.
function cursorKeys() {
  if (!cursor.picture) return {};
  const toSight = () => cursor.go(nearestCell(cursor.picture.panels, ...surveyView().sight));
  const move = (across, down) => (cursor.chosen ? cursor.go(cellBeside(cursor.chosen, across, down)) : toSight());
  const release = () => {
    cursor.go(null);
    stage.element.blur();
  };
  return { Escape: release, ...(document.activeElement === stage.element && { Enter: toSight, ...onArrows(move) }) };
}

function writeWords() {
  const show = (selector, text) => Object.assign(find(selector), { textContent: text, hidden: !text });
  show("h1", settings.title);
  find(".flashing").hidden = !settings.flashes;
  find("canvas").setAttribute("aria-label", settings.alt);
  Object.assign(stage.element, { role: "application", ariaLabel: `${settings.alt} Arrow keys choose a cell.` });
  if (!settings.chart) return;
  const [low, high] = [transport.chart.low, transport.chart.high].map((end) =>
    end.toLocaleString("en", { maximumSignificantDigits: Number.isInteger(end) ? 10 : 6, notation: end && Math.abs(Math.log10(Math.abs(end))) > 10 ? "scientific" : "standard" }));
  const endless = charted.includes("infinite") ? " A faint bar is infinite." : "";
  show(".charted", `Charted: “${settings.chart}”, from ${low} to ${high}.${endless}`);
  if (!Array.isArray(charted[0])) return;
  settings.series.forEach((name, line) => {
    const dash = Object.assign(document.createElement("b"), { textContent: "━", ariaHidden: true });
    dash.style.color = colourOfLine(line);
    find(".charted").append(" ", dash, `\u00a0${name}`);
  });
}

const charted = chartedValues();
const transport = new Transport(root, {
  durations: items.map((item) => item.milliseconds),
  captions: items.map((item) => item.caption),
  plays: settings.plays,
  chart: settings.chart && charted,
  flashes: settings.flashes,
  prepare,
  describe,
  stage: {
    sizes: drawing.sizes,
    naturalWidth: settings.width,
    fills: true,
    subject,
    onresize() {
      drawing.paint();
      cursor.refresh();
      writePanelWords();
    },
  },
});
const { stage } = transport;
const cursor = new Cursor(root, stage, () => transport.say(cursor.words ?? ""));

for (const [name, value] of Object.entries(settings.style)) document.documentElement.style.setProperty(name, value);
writeWords();
addEventListener("keydown", (event) => transport.press(event, cursorKeys()));
await transport.start(0);
cursor.listen();
if (!settings.flashes && !matchMedia("(prefers-reduced-motion: reduce)").matches) transport.toggle();
