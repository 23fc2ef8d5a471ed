import pytest
from conftest import write


@pytest.mark.parametrize(
    "start",
    [
        "\n\ndef f(total):",
        "\n\ndef f(player_sum):",
        "\n\ndef f(total, /):",
        "import contextlib\n@contextlib.contextmanager(lambda: (yield))()\ndef f(total):",
    ],
)
def test_the_users_line_is_blamed_through_wrappers_and_not_a_library(start, cli):
    write("mine.py", f"{start}\n    __import__('fractions').Fraction(1, 0)")
    assert "ZeroDivisionError(Fraction(1, 0)) at mine.py line 4 " in cli("solve --strategy mine.py").refusal()
