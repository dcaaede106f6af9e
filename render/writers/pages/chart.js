// A chart with one bar for each picture, up or down from zero, or with one line for each panel.

const SNAP_PIXELS = 8;
const SHORTEST_BAR = 0.05; // Of the chart's height, so that only zero looks like zero.

const colourOfLine = (line) => `oklch(from var(--accent) clamp(0.55, l, 0.8) 0.15 calc(h + ${137.5 * line}))`;

class Chart {
  // A value may be "infinite", null, or a list with one for each line. A click calls `seek`, and snaps to the pictures in `stops`.
  constructor(svg, values, stops, seek) {
    this.svg = svg;
    this.low = values.flat().reduce((least, value) => (Number.isFinite(value) ? Math.min(least, value) : least), 0);
    this.high = values.flat().reduce((most, value) => (Number.isFinite(value) ? Math.max(most, value) : most), 0);
    this.bars = [];
    svg.setAttribute("viewBox", `0 0 ${values.length} 1`);
    if (Array.isArray(values[0])) this.plotLines(values);
    else this.plot(values);
    svg.onpointerdown = svg.onpointermove = (event) => {
      if (!event.buttons) return;
      const { left, width } = svg.getBoundingClientRect();
      const pointed = Math.floor((event.clientX - left) / width * values.length);
      const away = (stop) => Math.abs(stop - pointed) / values.length * width;
      const [nearest] = stops.filter((stop) => away(stop) <= SNAP_PIXELS).sort((a, b) => away(a) - away(b));
      seek(nearest ?? pointed);
    };
  }

  plot(values) {
    const { svg, low, high } = this;
    const unit = Math.max(high, -low); // Dividing first keeps the span of huge values finite.
    const share = (value) => value / unit / (high / unit - low / unit);
    const length = (value) => Math.sign(value) * Math.max(SHORTEST_BAR, Math.abs(share(value)));
    // Place the zero line so that each side with a bar has room for the shortest bar.
    const zero = low && high ? Math.min(1 - SHORTEST_BAR, length(high)) : Number(!low);
    const bar = (index, foot, height) => `M${index + 0.1} ${foot}v${-height}h0.8V${foot}z`;
    const draw = (selector, path) => svg.querySelector(selector).setAttribute("d", path);
    this.bars = values.map((value, index) => (Number.isFinite(value) && value ? bar(index, zero, length(value)) : ""));
    draw(".bars", this.bars.join(""));
    draw(".endless", values.map((value, index) => (value === "infinite" ? bar(index, 1, 1) : "")).join(""));
    if (low) draw(".zero", `M0 ${zero}H${values.length}`);
  }

  plotLines(values) {
    const down = (value) => (this.high - value) / (this.high - this.low || 1);
    values[0].forEach((_, line) => {
      const path = document.createElementNS(this.svg.namespaceURI, "path");
      const isKnown = (index) => Number.isFinite(values[index]?.[line]);
      const step = (all, index) => (isKnown(index) ? `${isKnown(index - 1) ? "L" : "M"}${index + 0.5} ${down(all[line])}h0` : "");
      path.setAttribute("d", values.map(step).join(""));
      path.setAttribute("class", "line");
      path.style.color = colourOfLine(line);
      this.svg.append(path);
    });
  }

  // The cursor lies behind the bars, and its own stands out.
  point(index) {
    this.svg.querySelector(".current").setAttribute("d", this.bars[index] ?? "");
    for (const line of this.svg.querySelectorAll("line")) for (const end of ["x1", "x2"]) line.setAttribute(end, index + 0.5);
  }
}
