"""Draws docs/plan.svg from a real run on examples/company: python -m tests.provider.picture"""

import html
import re
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .company import deployed_company
from .toolchain import Toolchain

CHECKOUT = Path(__file__).parents[2]
COMMAND = "tf-migrate plan --fix"
COLOURS = {"1": "#ffffff", "1;32": "#7ee787", "36": "#79c0ff", "2": "#8b949e"}
CELL, LINE, MARGIN = 7.8, 19, 16


def table_in_a_terminal(company):
    """The end of the report, from the table on, with its colours."""
    company.tf_migrate("rewrite", "--pull-state").check_returncode()
    company.workspace.provider = 2
    spawn = f"import pty; pty.spawn(['bash', '-c', '{COMMAND} 2>/dev/null'])"
    printed = company.shell(shlex.join([sys.executable, "-c", spawn]))
    return printed[printed.index("\x1b[1mRoot") :].splitlines()


def drawn(lines):
    width = round(max(len(re.sub(r"\x1b.*?m", "", line)) for line in lines) * CELL) + 2 * MARGIN
    height = len(lines) * LINE + 2 * MARGIN
    texts = [
        f'<text y="{MARGIN + (row + 0.75) * LINE:g}">{"".join(spans(line))}</text>\n'
        for row, line in enumerate(lines)
        if line
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" fill="#c9d1d9"'
        ' font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="13">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="#0d1117"/>\n{"".join(texts)}</svg>\n'
    )


def spans(line):
    """Each is placed by its column, so the table lines up in any font."""
    column = 0
    for colour, painted, plain in re.findall(r"\x1b\[([\d;]+)m(.*?)\x1b\[0m|( +|[^ \x1b]+)", line):
        if (text := painted or plain).strip():
            style = f' fill="{COLOURS[colour]}"' if colour else ""
            style += ' font-weight="bold"' if colour.startswith("1") else ""
            yield f'<tspan x="{MARGIN + column * CELL:g}"{style}>{html.escape(text)}</tspan>'
        column += len(text)


if __name__ == "__main__":
    toolchain = Toolchain.find()
    cache = CHECKOUT / ".pytest_cache/d/provider-deployments"
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        settings = toolchain.install(Path(scratch))
        company = deployed_company(toolchain, settings, cache, Path(scratch, "company"))
        lines = [f"\x1b[2m$\x1b[0m \x1b[1m{COMMAND}\x1b[0m", "", *table_in_a_terminal(company)]
    (CHECKOUT / "docs/plan.svg").write_text(drawn(lines))
