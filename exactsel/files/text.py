"""Reading a user's file as text."""

import sys
from pathlib import Path

from charset_normalizer import from_bytes

from exactsel.errors import InputError


def read_bytes(path: Path) -> bytes:
    """Return a file's content; `-` is standard input."""
    try:
        return sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from error


def read_text(path: Path) -> str:
    """Return the text of a file saved as UTF-8, UTF-16 or Windows-1252."""
    match = from_bytes(read_bytes(path), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise InputError("is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match)
