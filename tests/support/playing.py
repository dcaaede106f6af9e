"""What a reader does with the player, and sees in it."""

import io

import numpy as np
from PIL import Image

LAPTOP, PHONE = {"width": 1366, "height": 620}, {"width": 360, "height": 640}


def reach(page, picture):
    page.wait_for_selector(f"main[data-picture='{picture}']")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def box_of(page, selector):
    return page.locator(selector).first.bounding_box()


def middle_of(page, row, column, columns):
    """Of a cell, counted from the corner of a picture that has so many columns."""
    box = box_of(page, "canvas")
    size = box["width"] / columns
    return box["x"] + (column + 0.5) * size, box["y"] + (row + 0.5) * size


def explanation(page, row, column):
    found = page.locator(".explanation:visible", has_text=f"row {row}, column {column}\n")
    return found.inner_text()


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
