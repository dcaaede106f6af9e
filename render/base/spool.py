"""Makes a one-shot stream repeatable in flat memory, by way of a temporary file."""

import pickle
import tempfile
import weakref
import zlib
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    """Each item is copied as it arrives, so its source may go on to change it."""

    def __init__(self, items: Iterable[T]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = [0]
        for item in items:
            self._file.write(zlib.compress(pickle.dumps(item), 1))
            self._ends.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> T:
        start, end = self._ends[index : index + 2]
        self._file.seek(start)
        item: T = pickle.loads(zlib.decompress(self._file.read(end - start)))
        return item

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))
