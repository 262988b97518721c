"""Reading the application's own JSON documents, and refusing damaged or foreign ones by name."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from engine.finding import Refusal
from engine.language import N_

Document = TypeVar("Document")
LARGEST_DOCUMENT = 2 * 2**30


class _Header(msgspec.Struct):
    format: Any = None
    version: Any = None


def encode_array(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise NotImplementedError(type(value))


def decode_array(_type: Any, value: Any) -> Any:
    array = np.array(value)
    if array.dtype.kind not in "fi" or not array.ndim or not np.isfinite(array).all():
        raise ValueError("Expected an array of numbers")
    return array.astype(np.float64)


def read_document(
    path: Path,
    content: bytes | None,
    format_name: str,
    version: int,
    shape: type[Document],
    hook: Callable[[Any, Any], Any] | None = None,
) -> Document:
    """Decode the content, or else the file itself."""
    name = [path.name]
    try:
        if content is None:
            with path.open("rb") as file:
                content = file.read(LARGEST_DOCUMENT if b"{" in file.peek(1)[:100] else 100)
        content = content.removeprefix(codecs.BOM_UTF8)
        header = (
            msgspec.json.decode(content, type=_Header)
            if content.lstrip().startswith(b"{")
            else _Header()
        )
        if header.format != format_name:
            raise Refusal(
                N_(
                    "{file} is not a file of this kind from Boundary Lab: its “format” is not "
                    "{format}."
                ),
                file=name,
                format=[format_name],
            )
        if isinstance(header.version, int) and header.version > version:
            raise Refusal(
                N_(
                    "{file} was saved by a newer version of Boundary Lab. Update the application "
                    "to open it."
                ),
                file=name,
            )
        return msgspec.json.decode(content, type=shape, dec_hook=hook)
    except OSError as error:
        raise Refusal(
            N_("Could not read {file}: {reason}."), file=[str(path)], reason=error.strerror
        ) from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(N_("{file} is damaged: {reason}."), file=name, reason=str(error)) from error
