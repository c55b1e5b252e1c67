"""Results to print."""

from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st

from tf_migrate.findings import Kind, Location, Severity
from tf_migrate.report import Framing, render, rewrite_framing
from tf_migrate.result import Change, FileChange, Result

MAIN = Path("infra/main.tf")
OUTPUTS = Path("infra/outputs.tf")

BROKEN = Kind("syntax-error", Severity.ERROR, "A file does not parse.", "Mend it.", fatal=True)
RISKY = Kind("zone-order", Severity.WARNING, "Zones may swap.", "Check the plan.", risks_plan=True)
RENAMED = Kind("name-taken", Severity.NOTE, "A name was taken.", "Rename it if you like.")

# Text that means something to a terminal, a CI log, Markdown or HTML.
AWKWARD = [
    "two\n::error::lines",
    "carriage\r::warning::return",
    "##[error]legacy",
    "100%0A, a:b",
    "\x1b[2Jclear\x9b0m\x07",
    "reversed\u202etxt",
    "<img src=x> </details> &amp;",
    "[link](https://example.com) ![image](x) www.example.com",
    "```` `a``b` *stars* _low_ ~~gone~~ | \\",
    "@someone #12 :tada:",
]

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
texts = st.lists(
    st.sampled_from(
        ["a\n", "b\r\n", "}\n", "\n", "é😀\n", "\r", "\x0c", "\u2028", "-- x\n", "end"]
    ),
    max_size=25,
).map("".join)


def migration():
    return Result(
        files=[
            FileChange(MAIN, "# orders\nold = 1\n", "# orders\nnew = 1\n"),
            FileChange(OUTPUTS, "\n\nvalue = old\n", "\n\nvalue = new\n"),
        ],
        changes=[Change("cluster", Location(MAIN, 2, 1, 2, 8), "old becomes new")],
        findings=[
            RENAMED.at(Location(OUTPUTS), "orders is now orders_2"),
            RISKY.at(Location(MAIN, 1, 3, 1, 9), "orders has 2 zones"),
            RISKY.at(Location(MAIN, 2, 1, 5, 2), "stock has 3 zones"),
        ],
    )


def saying_everywhere(text):
    path = Path(f"{text}.tf")
    return Result(
        files=[FileChange(path, "before\n", f"{text}\n")],
        changes=[Change("cluster", Location(path, 1, 1), text)],
        findings=[BROKEN.at(Location(path, 1, 1), text, text)],
    )


def pending(result, format):
    return render(result, format, rewrite_framing(result, written=False))


def written(result, format):
    return render(result, format, rewrite_framing(result, written=True))


def bare(result, format="text", **framing):
    return render(result, format, Framing(title="tf-migrate verify", **framing))
