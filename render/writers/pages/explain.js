// Why a cell is as it is. Each explainer resolves to a function from a row and column to words.

const { explain } = settings;

const explainers = {
  async rule(index, shadeAt) {
    const item = items[index];
    const state = (bit) => (bit ? "# lit" : ". dark");
    const isInverted = ({ charted }) => explain.inverts && charted === "infinite";
    const truePixels = (of, shades) => (y, x) => shades(y, x) % 2 ^ isInverted(of);
    if (item.step === 0) return (row, column) => `in the input: ${state(truePixels(item, shadeAt)(row, column))}`;
    const before = item.detail ? await unpack(item.detail) : truePixels(items[index - 1], await shadesOf(items[index - 1]));
    return (row, column) => {
      const square = [-1, 0, 1].map((dy) => [-1, 0, 1].map((dx) => before(row + dy, column + dx)));
      const bits = square.flat().join("");
      const entry = parseInt(bits, 2);
      return [
        `around it at step ${item.step - 1}:`,
        ...square.map((line) => "  " + line.map((bit) => ".#"[bit]).join(" ")),
        `index ${bits} = ${entry}`,
        `rule[${entry}] = ${state(explain.rule[entry])}`,
        ...(isInverted(item) ? ["(drawn inverted in this view)"] : []),
      ].join("\n");
    };
  },

  async energy(index, shadeAt) {
    const detailAt = await unpack(items[index].detail);
    return (row, column) => {
      const [shade, detail] = [shadeAt(row, column), detailAt(row, column)];
      const [wave, excess] = [Math.floor(detail / explain.perWave), detail % explain.perWave];
      if (shade >= explain.flash) return `${explain.waves ? "ends the step at " : ""}energy 0\nflashed in wave ${wave}`;
      return `energy ${shade + excess}\n${wave ? `will flash in wave ${wave}` : "no flash in this step"}`;
    };
  },

  async value(index, shadeAt) {
    if (settings.depth !== TRUE_COLOUR) return (row, column) => settings.labels[shadeAt(row, column)];
    return (row, column) => `drawn as #${shadeAt(row, column).toString(16).padStart(6, "0")}`;
  },
};

// Resolves to a function from a cell to all that can be said of it in that picture.
async function explainerOf(index, shadeAt) {
  const item = items[index];
  const [why, marksAt] = await Promise.all([explainers[explain.kind](index, shadeAt), marksOf(item)]);
  return (cell) => {
    const { anchor, shrink } = settings;
    const [row, column] = cell.map((at, axis) => anchor[axis] + at * shrink);
    const place = `row ${row}, column ${column}${shrink > 1 ? ` (a block of up to ${shrink}×${shrink})` : ""}`;
    if (!holds(areaOf(item), cell)) return `${place}\nnot in this picture`;
    if (!explain.padding && !holds(viewOf(item), cell)) return "padding, which shows no cell";
    const marks = settings.marks.filter((_, bit) => marksAt(...cell) >> bit & 1);
    return [place, why(...cell), ...(marks.length ? [`marked: ${marks.join(", ")}`] : [])].join("\n");
  };
}
