"""The Terraform that a `generate` block writes, as a text that rules can read and change.

    version = "${local.atlas}"         version = "~> 1.41"
    region  = "${local.region}"   ->   region  = "${terragrunt_value_1}"
    name    = "$${var.name}-db"        name    = "${var.name}-db"

A value of Terragrunt's is filled in only where it is code or a constraint. Elsewhere a name stands
in for it, so that a rewrite holds for any value, and is the same for every unit.
"""

import re

from ..terraform.values.exact.passages import Insertion, Passage, Snippet
from ..terraform.values.exact.value import Value
from .resolved import pattern_of
from .stitched import STAND_IN, StitchedText

_NEEDS_VALUE = re.compile(
    r'(\b(version|required_version|source)\s*=\s*("[^"]*)?|^\s*\w+(\s+"[^"]*")*\s+"[^"]*|^\s*)$'
)
_STRINGS = re.compile(r'"(?:[^"\\]|\\.)*"')


def generated_text(contents: Value, home: Passage, *, fill_all: bool = False) -> StitchedText:
    """`fill_all` is for a text that makes sense only with every value in its place."""
    writer = _Writer(fill_all)
    writer.write(contents)
    return StitchedText(writer.snippets, home, writer.stand_ins)


class _Writer:
    def __init__(self, fill_all: bool) -> None:
        self.snippets: list[Snippet] = []
        self.stand_ins: dict[str, str] = {}
        self._fill_all = fill_all
        self._line = ""

    def write(self, value: Value) -> None:
        for part in value.parts or [Snippet(value.string or "", value.literal)]:
            if isinstance(part, Snippet):
                self._add(part)
            elif self._is_filled(part):
                self.write(part.value)
            elif part.passage.text:
                self._stand_in(part)

    def _is_filled(self, insertion: Insertion) -> bool:
        value = insertion.value
        if value.string is None and not value.parts:
            return False
        return self._fill_all or "\n" in pattern_of(value) or bool(_NEEDS_VALUE.search(self._line))

    def _stand_in(self, insertion: Insertion) -> None:
        spelling = f"{STAND_IN}{len(self.stand_ins) + 1}"
        if '"' in _STRINGS.sub("", self._line):
            spelling = f"${{{spelling}}}"
        elif not self._line.strip() and _ends_line(insertion.passage):
            return  # Code that cannot be seen. The gap keeps an edit from running over it.
        self.stand_ins[spelling] = insertion.passage.text
        self._add(Snippet(spelling, insertion.passage, insertion.quoting, insertion.indent))

    def _add(self, snippet: Snippet) -> None:
        self.snippets.append(snippet)
        self._line = (self._line + snippet.text).rpartition("\n")[2]


def _ends_line(passage: Passage) -> bool:
    return passage.file.text.startswith(("\n", "\r\n"), passage.end)
