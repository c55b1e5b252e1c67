"""Prints docs/findings.md from the findings that the code declares."""

import re

from tf_migrate.cli.explain import SECTIONS
from tf_migrate.findings import Severity

INTRODUCTION = """\
# Findings

`tf-migrate explain NAME` prints the same entries. `make docs` writes this page from the code.

| Severity | Meaning |
|---|---|
| error | The result would be invalid or a different cluster, or a person must act. The run exits 1, or 2 if it could not do its job. |
| warning | The scanned code gives a reason to expect a difference, and there is something to do at that line. |
| note | Worth knowing. This includes what only Atlas can settle, which a state or a plan then does. |

`--ignore NAME` hides a warning or a note, and a [comment](rules.md#suppressing) hides those of one
line.
"""  # noqa: E501


def cell(text):
    """Outside code spans, GitHub would take some characters for markup."""
    pieces = re.split(r"(`[^`]*`)", text)
    pieces[::2] = [re.sub(r"[<*]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces).replace("|", "\\|")


def findings_page():
    lines = [INTRODUCTION]
    for title, kinds in SECTIONS.items():
        lines += [f"## {title}", "", "| Name | Severity | Meaning | What to do |", "|---" * 4 + "|"]
        for kind in sorted(kinds, key=lambda kind: list(Severity).index(kind.severity)):
            cells = f"`{kind.name}`", kind.severity, cell(kind.summary), cell(kind.remedy)
            lines.append(f"| {' | '.join(cells)} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(findings_page(), end="")
