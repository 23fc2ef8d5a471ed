"""Reading users' files."""

from pathlib import Path

from sim import limits
from sim.errors import InputError


def read_bytes(path: Path) -> bytes:
    """The whole file, if it is within the limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Can't read {path} ({error.strerror}); check the path.") from None
    except ValueError:
        raise InputError(f"{str(path)!r} is not a possible path; check it.") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"{path} is past the limit of {limits.FILE_BYTES // 10**6} MB; use a smaller file.")
    return data


def read_text(path: Path) -> str:
    """The file's text, whatever its encoding."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{path} is not a text file; save it as UTF-8 text.")
    return text
