"""Reading the application's own JSON documents, and refusing damaged or foreign ones by name."""

import codecs
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from engine.files import refusing_unreadable
from engine.finding import Refusal
from engine.language import N_

Document = TypeVar("Document")
LARGEST_DOCUMENT = 2 * 2**30
_OPENING_BYTES = 100


class _Header(msgspec.Struct):
    format: Any = None
    version: Any = None


def encode_array(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise NotImplementedError(type(value))


def _decode_array(_type: Any, value: Any) -> Any:
    array = np.array(value)
    if array.dtype.kind not in "fi" or not array.ndim or not np.isfinite(array).all():
        raise ValueError("Expected an array of numbers")
    return array.astype(np.float64)


def read_json(path: Path) -> bytes:
    """Only the opening of a file that is clearly something else, as it may be a vast table."""
    with refusing_unreadable(path), path.open("rb") as file:
        is_json = b"{" in file.peek(1)[:_OPENING_BYTES]
        return file.read(LARGEST_DOCUMENT if is_json else _OPENING_BYTES)


def decode_document(
    content: bytes, file: str, format_name: str, version: int, shape: type[Document]
) -> Document:
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        _check_header(content, file, format_name, version)
        return msgspec.json.decode(content, type=shape, dec_hook=_decode_array)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(N_("{file} is damaged: {reason}."), file=[file], reason=str(error)) from error


def _check_header(content: bytes, file: str, format_name: str, version: int) -> None:
    is_object = content.lstrip().startswith(b"{")
    header = msgspec.json.decode(content, type=_Header) if is_object else _Header()
    if header.format != format_name:
        raise Refusal(
            N_(
                "{file} is not a file of this kind from Boundary Lab: its “format” is not {format}."
            ),
            file=[file],
            format=[format_name],
        )
    if isinstance(header.version, int) and header.version > version:
        raise Refusal(
            N_(
                "{file} was saved by a newer version of Boundary Lab. Update the application "
                "to open it."
            ),
            file=[file],
        )
