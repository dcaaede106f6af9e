// Why a cell is as it is. Each explainer resolves to a function from a row and column to words.

const explainers = {
  async rule(panel) {
    const { data, explain } = panel;
    const state = (bit) => (bit ? "# lit" : ". dark");
    const isInverted = ({ isLit }) => explain.inverts && isLit;
    const truePixels = (of) => (y, x) => of.codes[of.numberAt(y, x)] % 2 ^ isInverted(of.data);
    if (data.step === 0) return (row, column) => `in the input: ${state(truePixels(panel)(row, column))}`;
    const before = data.detail ? await unpack(data.detail) : truePixels(await new Panel(panel.number, data.before).load());
    return (row, column) => {
      const square = [-1, 0, 1].map((dy) => [-1, 0, 1].map((dx) => before(row + dy, column + dx)));
      const bits = (panel.isFlipped ? square.toReversed() : square).flat().join("");
      const entry = parseInt(bits, 2);
      return [
        `around it at step ${data.step - 1}:`,
        ...square.map((line) => "  " + line.map((bit) => ".#"[bit]).join(" ")),
        `index ${bits} = ${entry}`,
        `rule[${entry}] = ${state(explain.rule[entry])}`,
        ...(isInverted(data) ? ["(drawn inverted in this view)"] : []),
      ].join("\n");
    };
  },

  async energy({ data, explain, codes, numberAt }) {
    const detailAt = await unpack(data.detail);
    return (row, column) => {
      const [code, detail] = [codes[numberAt(row, column)], detailAt(row, column)];
      const [wave, excess] = [Math.floor(detail / explain.perWave), detail % explain.perWave];
      if (code >= explain.flash) return `${explain.waves ? "ends the step at " : ""}energy 0\nflashed in wave ${wave}`;
      return `energy ${code + excess}\n${wave ? `will flash in wave ${wave}` : "no flash in this step"}`;
    };
  },

  // For any other grid, the stored words say it all, apart from a true colour.
  async other({ colorAt }) {
    return (row, column) => (colorAt ? `drawn as #${colorAt(row, column).toString(16).padStart(6, "0")}` : "");
  },
};

// Resolves to a function from a cell to all that can be said of it in a picture that has those panels.
async function explainerOf(panels) {
  const reasons = await Promise.all(panels.map((panel) => explainers[(!panel.data.notice && panel.explain?.kind) || "other"](panel)));
  return (cell) => {
    const { name, data, anchor, shrink, shown, view, isInfinite, isFlipped, words, numberAt } = panels[cell[2]];
    const [top, column] = anchor.map((first, axis) => first + cell[axis] * shrink);
    const row = isFlipped ? 1 - top - shrink : top;
    const heading = name ? `panel ${name}\n` : "";
    const place = `${heading}row ${row}, column ${column}${shrink > 1 ? ` (a block of up to ${shrink}×${shrink})` : ""}`;
    if (data.notice) return heading + data.notice;
    if (!holds(shown, cell)) return `${place}\nnot in this picture`;
    if (!isInfinite && !holds(view, cell)) return `${heading}padding, which shows no cell`;
    return `${place}\n${reasons[cell[2]](...cell)}${words[numberAt(...cell)]}`;
  };
}
