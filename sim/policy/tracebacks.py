"""Finding the line of a user's code that an error came through."""

import sys
import traceback


class DescribedError(Exception):
    """Stands for an error in another process. Its message is what `error_and_line` said there."""


def error_and_line(error: BaseException) -> str:
    """Such as `ZeroDivisionError(division by zero) at mine.py line 2`."""
    if isinstance(error, DescribedError):
        return str(error)
    what = f"{type(error).__name__}({' '.join(str(error).split()):.200})"
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _may_be_the_users(str(frame.f_globals.get("__name__")))
    ]
    if not places:
        return what
    # The user's file is the first that was entered. The other files belong to libraries that it calls.
    file, line = [place for place in places if place[0] == places[0][0]][-1]
    return f"{what} at {file} line {line}"


def _may_be_the_users(module: str) -> bool:
    package = module.partition(".")[0]
    return package != "sim" and package not in sys.stdlib_module_names
