"""Real headless Chromium and Firefox, on files of the test's own."""

import base64
import io
from contextlib import contextmanager

import numpy as np
from PIL import Image

from outside import library, program

NAMES = ["chromium", "firefox"]
WINDOW = {"width": 1280, "height": 720}
PATIENCE = 20_000  # Milliseconds.

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--force-color-profile=srgb",
    "--allow-file-access-from-files",
]
# Playwright's own profile already turns off updates, telemetry and safe browsing.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "security.fileuri.strict_origin_policy": False,
}
_IS_DRAWN = """() => {
  const find = selector => document.querySelector(selector);
  if (!find("script#data")) return true;
  if (find("section")) return !find("section:not([data-picture])");
  return Boolean(find("main[data-picture], main:not(:has(*))"));
}"""


class Browsers:
    """Starts each browser when it is first needed.

    Firefox cannot be told a reader's colour scheme or motion while it runs, so one is started for
    each pair, and `page.emulate_media` does nothing there.
    """

    def __init__(self, playwright):
        self._playwright, self._running = playwright, {}
        self.tabs, self.faults = {}, []  # For `revisits`.

    def new_context(self, name, color_scheme="light", reduced_motion="no-preference", **settings):
        if name == "chromium":
            browser = self._chromium()
            settings |= {"color_scheme": color_scheme, "reduced_motion": reduced_motion}
        else:
            browser = self._firefox(color_scheme == "dark", reduced_motion == "reduce")
        return browser.new_context(offline=True, **settings)

    def _chromium(self):
        return self._once(
            "chromium",
            self._playwright.chromium,
            executable_path=program("chromium"),
            args=CHROMIUM_FLAGS,
        )

    def _firefox(self, is_dark, is_still):
        reader = {
            "layout.css.prefers-color-scheme.content-override": 0 if is_dark else 1,
            "ui.prefersReducedMotion": int(is_still),
        }
        return self._once(
            (is_dark, is_still),
            self._playwright.firefox,
            executable_path=program("firefox-esr"),
            channel="moz-firefox",  # An unpatched Firefox, over WebDriver BiDi.
            firefox_user_prefs=FIREFOX_PREFERENCES | reader,
        )

    def _once(self, key, kind, **options):
        if key not in self._running:
            self._running[key] = kind.launch(**options)
        return self._running[key]


@contextmanager
def browsers():
    with library("playwright.sync_api").sync_playwright() as playwright:
        yield Browsers(playwright)


@contextmanager
def visits(browsers, name, folder):
    """Opens a file, by default an empty one. An error or a request for anything else fails."""
    faults, contexts = [], []

    def open_page(path=None, **settings):
        if path is None:
            (path := folder / "empty.html").write_text("<!doctype html>")
        contexts.append(browsers.new_context(name, **settings))
        page = _watched_page(contexts[-1], faults)
        return _loaded(page, path)

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@contextmanager
def revisits(browsers, name):
    """As `visits`, at half the cost: tests share a tab, so they must leave its settings alone."""

    def open_page(path, viewport=WINDOW, **settings):
        key = name, *sorted(settings.items())
        if key not in browsers.tabs:
            context = browsers.new_context(name, **settings)
            browsers.tabs[key] = _watched_page(context, browsers.faults)
        page = browsers.tabs[key]
        page.bring_to_front()  # Or Firefox may not let keys press its buttons.
        if page.viewport_size != viewport:
            page.set_viewport_size(viewport)
        page.mouse.move(0, 0)
        return _loaded(page, path)

    browsers.faults.clear()
    yield open_page
    assert not browsers.faults


def _watched_page(context, faults):
    page = context.new_page()
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.on("request", lambda to: to.url.startswith(("file:", "data:")) or faults.append(to.url))
    return page


def _loaded(page, path):
    """A player or report unpacks itself after the browser has called it loaded."""
    page.goto(path.as_uri())
    until(page, _IS_DRAWN)
    return page


def until(page, function, argument=None):
    """The first truthy result. Playwright's own waits load a large script into each page."""
    script = f"""async argument => {{
      for (const end = Date.now() + {PATIENCE}; Date.now() < end;) {{
        const result = ({function})(argument);
        if (result) return result;
        await new Promise(done => setTimeout(done, 10));
      }}
    }}"""
    result = page.evaluate(script, argument)
    assert result, (function, argument)
    return result


def from_data_url(url):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))))


def canvas_pixels(canvas):
    return from_data_url(canvas.evaluate("canvas => canvas.toDataURL()"))


def decoded(page, path, kind):
    """RGBA pictures, delays and repeats, as Chromium's own image decoder has them."""
    script = """async ([data, type]) => {
      const bytes = Uint8Array.from(atob(data), letter => letter.charCodeAt(0));
      const decoder = new ImageDecoder({data: bytes, type});
      await Promise.all([decoder.tracks.ready, decoder.completed]);
      const {frameCount, repetitionCount} = decoder.tracks.selectedTrack;
      const [urls, delays] = [[], []];
      for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
        const {image} = await decoder.decode({frameIndex});
        const canvas = Object.assign(document.createElement("canvas"),
                                     {width: image.displayWidth, height: image.displayHeight});
        canvas.getContext("2d").drawImage(image, 0, 0);
        urls.push(canvas.toDataURL());
        delays.push(image.duration / 1000);
        image.close();
      }
      return [urls, delays, repetitionCount];
    }"""
    urls, delays, repeats = page.evaluate(
        script, [base64.b64encode(path.read_bytes()).decode(), kind]
    )
    return [from_data_url(url) for url in urls], delays, repeats
