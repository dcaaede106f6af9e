"""A list that keeps its items in a temporary file, so that memory stays flat."""

import io
import os
import pickle
import sys
import weakref
import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import IO, Any, Generic, TypeAlias, TypeVar

T = TypeVar("T")

# The last item and the chain before it, or None. Chains that start alike share their links.
_Chain: TypeAlias = tuple[Any, Any] | None

_BLOCK_BYTES = 2**18  # A spool smaller than this never touches the disk.
_COMPRESSED_FROM = 2**28  # Up to here, disk is cheaper than time.


class Spool(Generic[T]):
    """A list that never changes: `plus` returns a longer one, at the cost of the new item alone.

    Items are copied as they arrive. Any number of threads and forked processes may read at once.
    """

    __slots__ = ("_blocks", "_count", "_file", "_tail", "_tail_bytes")

    def __init__(self) -> None:
        self._file = _File()
        self._blocks: _Chain = None  # Where the older items are in the file.
        self._tail: _Chain = None  # The newer items, pickled.
        self._tail_bytes = self._count = 0

    @staticmethod
    def of(items: Iterable[T]) -> "Spool[T]":
        spool: Spool[T] = Spool()
        for item in items:
            spool = spool.plus(item)
        return spool

    def plus(self, item: T) -> "Spool[T]":
        """Return a spool that has this one's items, and then that one."""
        data, longer = pickle.dumps(item, pickle.HIGHEST_PROTOCOL), Spool.__new__(Spool)
        longer._file, longer._blocks, longer._count = self._file, self._blocks, self._count + 1
        longer._tail, longer._tail_bytes = (data, self._tail), self._tail_bytes + len(data)
        if longer._tail_bytes >= _BLOCK_BYTES:
            longer._blocks = self._file.write(b"".join(_in_order(longer._tail))), self._blocks
            longer._tail, longer._tail_bytes = None, 0
        return longer

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        for block in _in_order(self._blocks):
            stream = io.BytesIO(data := self._file.read(*block))
            while stream.tell() < len(data):
                yield pickle.load(stream)
        yield from map(pickle.loads, _in_order(self._tail))


def _in_order(chain: _Chain) -> list[Any]:
    items = []
    while chain:
        item, chain = chain
        items.append(item)
    return items[::-1]


class _File:
    """A temporary file that only grows, so that a failed write harms nothing before it."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None

    def write(self, data: bytes) -> tuple[int, int]:
        """Append a block, and return where it starts and its length."""
        if self._file is None:
            import tempfile

            file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, file.close)
            self._file = file
        start = self._file.seek(0, io.SEEK_END)  # On Windows, mapping it moves its position.
        rest = stored = memoryview(zlib.compress(data, 1) if start >= _COMPRESSED_FROM else data)
        while rest:
            rest = rest[self._file.write(rest) :]
        return start, len(stored)

    def read(self, start: int, length: int) -> bytes:
        """Read a block without moving the file's position, which threads and forks share."""
        assert self._file
        if sys.platform == "win32":
            import mmap

            lead = start % mmap.ALLOCATIONGRANULARITY
            with mmap.mmap(
                self._file.fileno(), lead + length, access=mmap.ACCESS_READ, offset=start - lead
            ) as mapped:
                data = mapped[lead:]
        else:  # Several times as fast. One call reads under 2 GiB.
            ends = [*range(start, start + length, 2**30), start + length]
            data = b"".join(os.pread(self._file.fileno(), b - a, a) for a, b in pairwise(ends))
        return zlib.decompress(data) if start >= _COMPRESSED_FROM else data
