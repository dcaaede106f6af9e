
// One section for each failure: an item with a title, then an item for each moment.

const failures = [];
for (const item of items) {
  if ("title" in item) failures.push({ ...item, moments: [] });
  else failures.at(-1).moments.push(item);
}

async function load(source) {
  if (!source) return null;
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  return image;
}

for (const { title, summary, width, height, moments } of failures) {
  const root = document.getElementById("failure").content.firstElementChild.cloneNode(true);
  document.querySelector("main").append(root);
  root.querySelector("h2").textContent = title;
  root.querySelector("pre").textContent = summary;
  const [, expected, marks] = root.querySelectorAll("canvas");
  const canvases = [...root.querySelectorAll("canvas")].map((canvas) => Object.assign(canvas, { width, height }));

  const wipe = root.querySelector("[name=wipe]");
  (wipe.oninput = () => (expected.style.clipPath = `inset(0 ${100 - wipe.value}% 0 0)`))();
  root.querySelector("[name=marks]").onchange = ({ target }) => (marks.style.opacity = Number(target.checked));

  new Transport(root, {
    durations: moments.map((moment) => moment.milliseconds),
    plays: null,
    chart: moments.map((moment) => Number(moment.differs)),
    naturalWidth: width,
    async prepare(index) {
      const moment = moments[index];
      const images = await Promise.all([moment.actual, moment.expected ?? moment.actual, moment.marks].map(load));
      return () => {
        canvases.forEach((canvas, layer) => {
          canvas.getContext("2d").clearRect(0, 0, width, height);
          if (images[layer]) canvas.getContext("2d").drawImage(images[layer], 0, 0);
        });
        const omitted = moment.actual ? "" : " (picture left out, to keep this page small)";
        root.querySelector(".facts").textContent = moment.caption + omitted;
      };
    },
  }).show(Math.max(0, moments.findIndex((moment) => moment.differs)));
}
if (!failures.length) document.querySelector("main").textContent = "No differences.";
