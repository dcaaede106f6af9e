{
  // No ids and no globals, so a page can hold many of these. This is an element's handler, with its
  // lines joined, so comments take whole lines and every statement ends in a semicolon.
  const figure = this.closest("figure");
  this.onload = null;
  const image = figure.querySelector("img");
  const reduced = matchMedia("(prefers-reduced-motion: reduce)");
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);

  // Each of these tests returns whether the page is dark, or undefined if it cannot tell.
  const switches = ["theme", "data-theme", "data-bs-theme", "data-mode", "data-color-mode", "data-scheme", "data-color-scheme", "data-md-color-scheme"];
  const byWords = (text, dark = /^dark$/, light = /^light$/) => {
    const [isDark, isLight] = [dark, light].map((word) => text.toLowerCase().split(/\s+/).some((one) => word.test(one)));
    return isDark === isLight ? undefined : isDark;
  };
  const byMarks = (element) =>
    byWords(switches.map((name) => element.getAttribute(name)).join(" "), /^(dark|slate)/, /^light/) ??
    byWords(element.className, /^(theme-)?dark(-?mode|-theme)?$/, /^(theme-)?light(-?mode|-theme)?$/);
  const byScheme = (element) => {
    const [own, inherited] = [element, element.parentElement].map((one) => one && getComputedStyle(one).colorScheme);
    return own === inherited ? undefined : byWords(own);
  };
  // A canvas parses any CSS colour notation.
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const isDarkColour = (colour) => {
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    return alpha < 128 ? undefined : 0.3 * red + 0.6 * green + 0.1 * blue < 128;
  };
  const byBackground = (element) => isDarkColour(getComputedStyle(element).backgroundColor);
  const nearest = (tell) => lineage(figure).map(tell).find((answer) => answer !== undefined);
  // With no background to go by, light text means a dark page.
  const isPageDark = () =>
    nearest((element) => byMarks(element) ?? byScheme(element)) ??
    nearest(byBackground) ??
    isDarkColour(getComputedStyle(figure).color) === false;

  // Pausing swaps in the poster, which is also the picture on which a last play ends.
  const sources = [...figure.querySelectorAll("source")].map((source) => ({
    source,
    isPoster: source.media.includes("reduced-motion"),
    isDark: source.media.includes("dark"),
  }));
  const button = document.createElement("button");
  let wantsMotion;
  let hasEnded = false;
  let isWaiting = false;
  let ending;
  const isPlaying = () => !hasEnded && !isWaiting && (wantsMotion ?? !reduced.matches);
  const show = () => {
    const isDarkPage = isPageDark();
    let hasChanged = false;
    for (const { source, isPoster, isDark } of sources) {
      const media = (isPoster && isPlaying()) || (isDark && !isDarkPage) ? "not all" : "all";
      if (source.media === media) continue;
      source.media = media;
      hasChanged = true;
    }
    if (hasChanged) rewind();
    if (!isPlaying()) clearTimeout(ending);
    const label = hasEnded ? "Play again" : isPlaying() ? "Pause animation" : "Play animation";
    if (button.textContent !== label) button.textContent = label;
  };

  // An animated image fires no event when it ends, and restarts only from a new URL.
  const seconds = Number(figure.dataset.seconds);
  let timed;
  const time = () => {
    if (!seconds || !isPlaying() || timed === image.currentSrc) return;
    timed = image.currentSrc;
    clearTimeout(ending);
    ending = setTimeout(() => {
      hasEnded = true;
      show();
    }, Math.min(1000 * seconds, 2 ** 31 - 1));
  };
  const rewind = () => {
    if (!timed || !isPlaying()) return;
    clearTimeout(ending);
    const fresh = (url) => `${url.split("?")[0]}?play=${Date.now()}`;
    for (const { source, isPoster } of sources) if (!isPoster) source.srcset = fresh(source.srcset);
    image.src = fresh(image.getAttribute("src"));
  };
  // An animation that ends waits until it is scrolled into view, or it could finish unseen.
  const lookout = new IntersectionObserver((entries) => {
    isWaiting = wantsMotion === undefined && !entries.some((entry) => entry.isIntersecting);
    if (!isWaiting) lookout.disconnect();
    show();
  });
  if (seconds) lookout.observe(image);

  // Nearest-neighbour scaling drops rows when it reduces. In a picture narrower than its natural
  // width, it also makes lines uneven unless each pixel covers at least two screen pixels.
  const scale = () => {
    const stretch = parseFloat(getComputedStyle(image).width) / image.getAttribute("width");
    const zoom = stretch * devicePixelRatio;
    const isCrisp = zoom > 0.999 && (stretch > 0.999 || zoom > 1.999 || zoom < 1.001);
    image.style.imageRendering = isCrisp ? "pixelated" : "auto";
  };
  const watchResolution = () => {
    scale();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchResolution, { once: true });
  };

  button.type = "button";
  button.style.cssText = "min-height: 44px; min-width: 10em; margin-top: 0.5em; padding: 0 1em; font: inherit; color: inherit; background: none; border: 1px solid; border-radius: 6px; cursor: pointer";
  button.addEventListener("click", () => {
    wantsMotion = !isPlaying();
    hasEnded = isWaiting = false;
    show();
  });
  if (!("still" in figure.dataset)) {
    const row = document.createElement("div");
    row.append(button);
    image.parentElement.after(row);
  }
  // Turning on reduced motion overrides an earlier Play, but nothing overrides Pause.
  reduced.addEventListener("change", () => {
    if (wantsMotion && reduced.matches) wantsMotion = undefined;
    show();
  });
  prefersDark.addEventListener("change", show);
  const watcher = new MutationObserver(show);
  for (const element of lineage(figure)) watcher.observe(element, { attributes: true });
  watcher.observe(document.head, { attributes: true, childList: true, subtree: true });
  // A theme switch may also load a style sheet, fade its colours, or be a checkbox that CSS reads.
  for (const event of ["load", "transitionend", "change"]) document.addEventListener(event, show, true);
  image.addEventListener("load", time);
  new ResizeObserver(scale).observe(image);
  watchResolution();
  show();
  if (image.complete && image.naturalWidth) time();
}
