"""Write a file so that it is replaced whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def naming(path: str | os.PathLike[str], *stand_ins: Path) -> Iterator[None]:
    """Put `path` into a system error that names no file, as a failed write does, or a stand-in."""
    try:
        yield
    except OSError as error:
        if error.errno is None or error.filename not in (None, *stand_ins, *map(str, stand_ins)):
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` when the block succeeds."""
    if Path(path).exists() and not Path(path).is_file():
        # A device or a pipe has no contents to protect, and must stay what it is.
        with naming(path), Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.part")
    with naming(path, draft):
        stream = draft.open("xb")
        try:
            with stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            # The only mode on Windows is read-only, and such a draft could not be removed.
            if os.name == "posix" and target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
