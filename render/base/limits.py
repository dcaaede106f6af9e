"""How large things may get. Each is checked before anything of that size is allocated."""

TEXT_BYTES = 32 * 2**20
PACKED_LINES = 2**20  # A line costs memory, and gzip packs a thousand in a byte.
UNPACKED_BYTES = 2**32  # Of a pipe or a packed file that has to be copied to the disk.
STEPS = 100_000
PICTURES = STEPS + 1
BOARD_CELLS = 2**31
STEP_CELLS = 2**34  # In a user's array, all of which are read.
HISTORY_CELLS = 2**28  # Only a following camera has a canvas this large that is not shrunk.
CANVAS_SIDE = 2**30  # Around users' steps, however far they are shrunk.
PICTURE_SIDE = 16_383  # WebP's limit, and the lowest of any format.
PICTURE_PIXELS = 2**26  # Pillow warns of a decompression bomb above 89 million.
TILE_SIDE = 1024
COLORS = 256
CATEGORIES = 256  # Different values in steps that have no range.
CELL_TEXTS = 10_000  # Different numbers written in cells.
MARKS = 64
IMAGE_SIDE = 4096  # Of an image for a mark or a cell.
PANELS = 64
CAPTION_CHARACTERS = 500
CELL_CHARACTERS = 8
NOTEBOOK_BYTES = 10**7
SAFE_MILLISECONDS = 170  # At this delay, no second holds the seven changes that fail WCAG 2.3.1.


def fits(width: int, height: int) -> bool:
    """Whether a picture may have that size."""
    return max(width, height) <= PICTURE_SIDE and width * height <= PICTURE_PIXELS
