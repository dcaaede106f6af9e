"""What a reader does with the player, and sees in it."""

import io

import numpy as np
import pytest
from PIL import Image

from browser import until

LAPTOP, PHONE = {"width": 1366, "height": 620}, {"width": 360, "height": 640}

# For words and numbers that Python works out, and that the page only repeats.
in_one_browser = pytest.mark.parametrize("player", ["chromium"], indirect=True)


def reach(page, picture):
    until(page, "at => document.querySelector('main')?.dataset.picture == at", picture)


def text_of(page, selector, holding=""):
    """Once it is not hidden, and holds those words."""
    script = """([selector, words]) => {
      const {hidden, textContent} = document.querySelector(selector);
      return !hidden && textContent.includes(words) && [textContent];
    }"""
    return until(page, script, [selector, holding])[0]


def goes(page, selector):
    until(page, "selector => document.querySelector(selector).hidden", selector)


def tap(page, x, y):
    if page.context.browser.browser_type.name == "chromium":
        page.touchscreen.tap(x, y)
        return
    # Playwright's tap does nothing in Firefox, so the events of one are sent by script.
    script = """([clientX, clientY]) => {
      const target = document.elementFromPoint(clientX, clientY);
      for (const type of ["pointerdown", "pointerup", "pointerout", "pointerleave", "click"]) {
        const event = {clientX, clientY, pointerType: "touch", bubbles: type !== "pointerleave"};
        target.dispatchEvent(new PointerEvent(type, event));
      }
    }"""
    page.evaluate(script, [x, y])


def centre_of(page, selector):
    box = box_of(page, selector)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, selector):
    page.mouse.click(*centre_of(page, selector))


def choose(page, control, value):
    script = """([name, value]) => {
      const control = Object.assign(document.querySelector(`[name=${name}]`), {value});
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
    }"""
    page.evaluate(script, [control, value])


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def box_of(page, selector):
    return page.evaluate(
        "name => document.querySelector(name).getBoundingClientRect().toJSON()", selector
    )


def middle_of(page, row, column, columns):
    """Of a cell, counted from the corner of a picture that has so many columns."""
    box = box_of(page, "canvas")
    size = box["width"] / columns
    return box["x"] + (column + 0.5) * size, box["y"] + (row + 0.5) * size


def explanation(page, row, column):
    return text_of(page, ".explanation", f"row {row}, column {column}\n")


def explanations(page, rows, columns):
    """What is said of each cell of the picture, as the mouse passes over it."""
    script = """async ([rows, columns]) => {
      const [canvas, note] = ["canvas", ".explanation"].map(name => document.querySelector(name));
      const [box, said] = [canvas.getBoundingClientRect(), []];
      for (let cell = 0; cell < rows * columns; cell++) {
        canvas.dispatchEvent(new PointerEvent("pointermove", {
          clientX: box.left + (cell % columns + 0.5) * box.width / columns,
          clientY: box.top + (Math.floor(cell / columns) + 0.5) * box.height / rows,
        }));
        while (note.hidden) await new Promise(done => setTimeout(done, 5));
        said.push(note.textContent);
      }
      return said;
    }"""
    return np.array(page.evaluate(script, [rows, columns]), object).reshape(rows, columns)


def seen(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"))


def on_screen(page, selector):
    """As `seen`, but quicker, for what is in the window and at rest."""
    box = box_of(page, selector)
    whole = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return np.asarray(whole.crop([box[side] for side in ("left", "top", "right", "bottom")]))
