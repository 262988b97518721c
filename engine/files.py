"""Access to files: a failure becomes a refusal, and leaves the previous file whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from engine.finding import Refusal
from engine.language import N_


@contextmanager
def refusing_unreadable(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise Refusal(
            N_("There is no file {path}. Check its name and folder."), path=f"“{path}”"
        ) from error
    except OSError as error:
        raise Refusal(
            N_("Could not read {path}: {reason}. Check that you may open it, or use a copy."),
            path=f"“{path}”",
            reason=error.strerror or error,
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a new file that takes the path's place only once it is complete."""
    try:
        if path.is_char_device() or path.is_fifo():  # Such as /dev/stdout: write, never replace.
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.parent / f".{uuid.uuid4().hex[:12]}.part"
        try:
            with draft.open("xb") as file:
                if target.is_file():
                    target.open("ab").close()  # A rename would get round a read-only file.
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(
            N_("Could not write {path}: {reason}. Choose another folder or name."),
            path=f"“{path}”",
            reason=error.strerror,
        ) from error


def write_file(path: Path, content: bytes | str) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def refuse_overwriting(output: Path | None, *inputs: Path | None) -> None:
    for source in inputs:
        if output and source and output.is_file() and source.exists() and output.samefile(source):
            raise Refusal(
                N_("{path} is the file being read, and is never written to. Choose another name."),
                path=[output.name],
            )
