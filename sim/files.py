"""Reading users' files."""

from pathlib import Path

from sim import limits
from sim.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_bytes(path: Path) -> bytes:
    """The whole file, if it is within the limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Can't read {path} ({error.strerror}); check the path.") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"{path} is past the limit of {limits.FILE_BYTES // 10**6} MB; use a smaller file.")
    return data


def read_text(path: Path) -> str:
    """The file's text, whatever its encoding."""
    from charset_normalizer import from_bytes

    text = from_bytes(read_bytes(path), cp_isolation=ENCODINGS, threshold=1.0).best()
    if text is None:
        raise InputError(f"{path} is not a text file; save it as UTF-8 text.")
    return str(text)
