{
  // Pausing swaps in the poster. No ids and no globals, so a page can hold many of these.
  const figure = document.currentScript.parentElement;
  const button = figure.querySelector("button");
  const reduced = "(prefers-reduced-motion: reduce)";
  const posters = [...figure.querySelectorAll("source")].filter((source) => source.media.includes(reduced));
  const conditions = posters.map((source) => source.media.replace(reduced, "all"));
  let paused = matchMedia(reduced).matches;
  const label = () => (button.textContent = paused ? "Play animation" : "Pause animation");
  button.addEventListener("click", () => {
    paused = !paused;
    posters.forEach((source, index) => (source.media = paused ? conditions[index] : "not all"));
    label();
  });
  label();
  button.hidden = false;
}
