"""The list of commands, and how each way of ending becomes a sentence and an exit status."""

import errno
import os
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from sim.cli import audit, chart, city, fairness, grading, indices, listing, money, odds, play
from sim.cli.streams import emit, notes_on_stderr, remark
from sim.errors import ClusterError, InputError
from sim.inputs.guard import guarding_inputs
from sim.version import __version__

BAD_INPUT, FAILED = 2, 3

# Each command with its example, under the question that it answers.
QUESTIONS: dict[str, dict[Callable[..., None], str]] = {
    "What are the odds?": {
        odds.run: "run --strategy stand-at-17 --games 100M --seed 1",
        odds.solve: "solve --rules lab --strategy stand-at-12..21",
        odds.compare: "compare --rules exercise --plot dealers.png",
    },
    "Is the game fair?": {
        fairness.bias: "bias --rules lab --plot bias.png",
        fairness.balance: "balance --rules exercise --out fair.toml",
        fairness.report: "report --rules exercise --out handout",
    },
    "How should it be played?": {
        chart.chart: "chart --rules gymnasium --strategy optimal",
        play.play: "play --rules exercise --hint",
    },
    "Is my strategy or program right?": {
        grading.grade: "grade stand-at-16 --rules gymnasium",
        audit.audit: "audit submissions/ --rules exercise --feedback feedback/",
        grading.check: "check --wins 139602 --ties 0 --losses 160398",
    },
    "What happens to my money?": {
        money.count: "count --spread 25-300 --bankroll 20k --per-hour 80",
        indices.indices: "indices --set copies=2 --top 20 --out mine.toml",
        money.evening: "evening --bet flat --bet martingale --plot evening.png",
    },
    "What else is there?": {listing.list_: "list", city.city: "city 245203157"},
}
EXAMPLES = {command: example for commands in QUESTIONS.values() for command, example in commands.items()}


class _ByQuestion(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for question, commands in QUESTIONS.items():
            names = [example.split()[0] for example in commands.values()]
            formatter.write(f"\n{question}\n")
            with formatter.indentation():
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(80)) for name in names]
                )


app = typer.Typer(
    name="sim",
    cls=_ByQuestion,
    epilog="Example: sim run --strategy stand-at-17",
    rich_markup_mode=None,  # plain help appears at once
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command, _example in EXAMPLES.items():
    app.command(_example.split()[0], epilog=f"\b\nExample:\n  sim {_example}")(_command)


@app.callback(invoke_without_command=True)
def _sim(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Simulate and solve blackjack, from the classroom to the casino."""
    if version or not context.invoked_subcommand:
        emit(f"sim {__version__}\n" if version else f"{context.get_help()}\n")
        raise typer.Exit


def run_command(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    try:
        with notes_on_stderr(), guarding_inputs(all_threads=True):
            return int(app(arguments, prog_name="sim", standalone_mode=False) or 0)
    except Exception as error:
        if os.environ.get("SIM_TRACEBACK"):
            raise
        status, sentence = _explained(error)
        remark(sentence)
        return status


def _explained(error: Exception) -> tuple[int, str]:
    match error:
        case InputError():
            return BAD_INPUT, str(error)
        case typer.TyperException():
            return BAD_INPUT, f"{' '.join(error.format_message().split()).rstrip('.?')}; see --help."
        case ClusterError():
            return FAILED, str(error)
        case MemoryError():
            return FAILED, "There is not enough memory; close other programs, or try a smaller game."
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            where = f" to write {error.filename}" if error.filename else ""
            return FAILED, f"There is no room{where} ({error.strerror}); free some space, or write elsewhere."
    return FAILED, f"sim failed with {type(error).__name__}({error}); set SIM_TRACEBACK=1 to see where."
