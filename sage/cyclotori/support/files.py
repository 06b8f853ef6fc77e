"""Files that appear whole or not at all."""

import os
import tempfile
from pathlib import Path


def write_whole(
    path: Path, contents: str | bytes, *, overwrite: bool = True, private: bool = False
) -> None:
    """A `private` file is readable by its owner alone, from its first byte."""
    path = path.resolve()  # through a link, and not over it
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
            partial = Path(scratch, "file")
            partial.touch(0o600 if private else 0o666)
            with partial.open("wb") as file:
                file.write(contents.encode() if isinstance(contents, str) else contents)
                file.flush()
                os.fsync(file.fileno())
            if not overwrite and path.exists():
                raise FileExistsError(0, "it exists; choose another name, or pass overwrite=True")
            partial.replace(path)
    except OSError as error:
        raise type(error)(f"cannot write {path}: {error.strerror}") from None
