"""Telling a file's format from its first bytes."""

import re
from collections.abc import Callable, Iterable
from enum import Enum
from importlib import import_module

from ..base.errors import Error
from ..base.file_names import STILLS_BY_SUFFIX
from ..base.inputs import Input
from .reading import Reading


class Format(Enum):
    """A family of formats that one reader takes, and what a message calls it."""

    TEXT = "text"
    ANIMATION = "a GIF, PNG or WebP"
    STILL = "a picture"
    NETPBM = "a Netpbm picture"
    VIDEO = "a video"
    NPY = "an array"
    NPZ = "an archive of arrays"


_SIGNATURES = {
    rb"GIF8[79]a|\x89PNG|RIFF....WEBP": Format.ANIMATION,
    rb"P[1-6]\s+(#|\d+\s*#|\d+\s+\d+[\s#])": Format.NETPBM,
    rb"BM....\0\0|\xff\xd8\xff|II[*+]\0|MM\0[*+]": Format.STILL,
    rb"qoif|....(jP  |ftypavif)|P[fF]\s+\d+\s+\d": Format.STILL,
    rb"....(ftyp|moov)|\x1aE\xdf\xa3|RIFF....AVI ": Format.VIDEO,
    rb"YUV4MPEG2|OggS|FLV\x01|\0\0\x01\xba": Format.VIDEO,
    rb"\x93NUMPY": Format.NPY,
    rb"PK\x03\x04.{26}[^\0]{1,200}?\.npy": Format.NPZ,
}
_SAVE = "save the steps as .npy, text or pictures"
_OTHERS = {
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself; run git lfs pull",
    rb"PK\x03\x04.*(Content_Types|docProps|xl/|opendocument)": "a spreadsheet; save it as CSV",
    rb"\xd0\xcf\x11\xe0": "a spreadsheet; save it as CSV",
    rb"PK\x03\x04.*data\.pkl": f"a PyTorch file; {_SAVE}",
    rb"PK[\x03\x05]": "a zip archive; unpack it, and name the folder",
    rb".{257}ustar": "a tar archive; unpack it, and name the folder",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf": "compressed, but not with gzip; unpack it",
    rb"\x89HDF": f"an HDF5 or NetCDF file; {_SAVE}",
    rb"CDF[\x01\x02\x05]": f"a NetCDF file; {_SAVE}",
    rb"MATLAB \d": f"a MATLAB file; {_SAVE}",
    rb"RD[XA]\d\n|X\n\0\0\0[\x02\x03]": f"an R data file; {_SAVE}",
    rb"\x80[\x02-\x05]": f"a Python pickle; {_SAVE}",
    rb"PAR1|ARROW1": "a Parquet or Arrow table; save it as CSV",
    rb"SIMPLE  =": f"a FITS file; {_SAVE}",
    rb"# vtk DataFile|.{0,80}<VTKFile": f"a VTK file; {_SAVE}",
    rb"%%MatrixMarket": f"a Matrix Market file; {_SAVE}",
    rb"P7\s+(#|WIDTH)": "a PAM picture; write PPM or PNG",
    rb"%PDF|%!PS|\xc5\xd0\xd3\xc6": "a PDF or PostScript page; save it as PNG",
    rb"(\s*<[?!][^>]*>)*\s*<svg": "an SVG drawing; save it as PNG",
    rb"\s*<(\?xml|(?i:!doctype|html))": f"XML or HTML; {_SAVE}",
    rb"(#[^\n]*\n)*x *= *\d+, *y *= *\d+(, *rule[^\n]*)?\s+[\dbo$]*[bo$]|#Life 1\.0|!Name:": (
        "a Life pattern; draw it with render life"
    ),
}
_READERS = {
    Format.TEXT: ("text", "text_steps"),
    Format.ANIMATION: ("pictures", "animation_steps"),
    Format.STILL: ("pictures", "still_steps"),
    Format.NETPBM: ("netpbm", "netpbm_steps"),
    Format.VIDEO: ("video", "video_steps"),
    Format.NPY: ("numpy_files", "npy_steps"),
    Format.NPZ: ("numpy_files", "npz_steps"),
}


def format_of(source: Input) -> Format:
    """Return an input's format, or refuse it by its name if it is one that we do not read."""
    for signature, format in _SIGNATURES.items():
        if re.match(signature, source.start, re.DOTALL):
            return format
    for signature, what in _OTHERS.items():
        if re.match(signature, source.start, re.DOTALL):
            raise Error(f"{source.name}: this is {what}")
    return Format.STILL if source.path.suffix.lower() in STILLS_BY_SUFFIX else Format.TEXT


def reader_of(format: Format) -> Callable[[Iterable[Input], Reading], Iterable[object]]:
    """Return the function that gives the steps in inputs of that format, importing only it."""
    module, name = _READERS[format]
    return getattr(import_module(f".{module}", __package__), name)  # type: ignore[no-any-return]
