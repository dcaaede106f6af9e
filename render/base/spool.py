"""Makes a one-shot stream repeatable in flat memory, by way of a temporary file."""

import io
import pickle
import weakref
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Generic, NamedTuple, TypeVar

T = TypeVar("T")

_BLOCK_BYTES = 2**18  # A spool smaller than this never touches the disk.
_COMPRESSED_FROM = 2**28  # Up to here, disk is cheaper than time.


class _Block(NamedTuple):
    start: int
    length: int


class Spool(Generic[T]):
    """Each item is copied as it arrives, so its source may go on to change it.

    Once it is filled, any number of threads and forked processes may read it at once.
    """

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._file: IO[bytes] | None = None
        self._blocks: list[_Block] = []
        self._tail = io.BytesIO()
        self._count = 0
        for item in items:
            self.append(item)

    def append(self, item: T) -> None:
        pickle.dump(item, self._tail, pickle.HIGHEST_PROTOCOL)
        self._count += 1
        if self._tail.tell() >= _BLOCK_BYTES:
            self._write(self._tail.getvalue())
            self._tail = io.BytesIO()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        for block in self._blocks:
            yield from self._items(self._read(block))
        yield from self._items(self._tail.getvalue())

    def _items(self, data: bytes) -> Iterator[T]:
        stream = io.BytesIO(data)
        while stream.tell() < len(data):
            yield pickle.load(stream)

    def _write(self, data: bytes) -> None:
        if self._file is None:
            import tempfile

            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        start = self._file.seek(0, io.SEEK_END)  # On Windows, mapping it moves its position.
        length = self._file.write(zlib.compress(data, 1) if start >= _COMPRESSED_FROM else data)
        self._file.flush()
        self._blocks.append(_Block(start, length))

    def _read(self, block: _Block) -> bytes:
        """Through a mapping, because a file's position is shared by threads and across a fork."""
        import mmap

        assert self._file
        lead = block.start % mmap.ALLOCATIONGRANULARITY
        with mmap.mmap(
            self._file.fileno(),
            lead + block.length,
            access=mmap.ACCESS_READ,
            offset=block.start - lead,
        ) as mapped:
            data = mapped[lead:]
        return zlib.decompress(data) if block.start >= _COMPRESSED_FROM else data
