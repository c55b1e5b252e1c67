"""A text that is put together from passages of other files, and can be written back to them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from pathlib import Path

from ..findings import Finding, Location
from ..hcl.edit import code
from ..terraform.config.module import Replacement
from ..terraform.values.exact.passages import Passage, Snippet
from .findings import COMPUTED_TEXT

# What stands for a `${...}` of Terragrunt's: a name that Terraform knows nothing about.
STAND_IN = "terragrunt_value_"
_STAND_INS = rf"\$\{{{STAND_IN}\d+\}}|{STAND_IN}\d+"
_TOKEN = re.compile(rf"{_STAND_INS}|[$%]+\{{|[\w.]+|.", re.DOTALL)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class StitchedText:
    def __init__(
        self, snippets: Sequence[Snippet], home: Passage, stand_ins: Mapping[str, str] = {}
    ) -> None:
        """`stand_ins` gives Terragrunt's own text for each stand-in, as it is spelled here."""
        self.text = "".join(snippet.text for snippet in snippets)
        self.files = {each.passage.file for each in snippets if each.passage} or {home.file}
        self._snippets, self._home, self._stand_ins = snippets, home, stand_ins
        self._starts = [0, *accumulate(len(snippet.text) for snippet in snippets)]

    def locate(self, start: int, end: int) -> Location:
        spans = range(bisect_right(self._starts, start) - 1, len(self._snippets))
        first = next((n for n in spans if self._snippets[n].passage), None)
        if first is None or (self._starts[first] > end):
            return self._home.location
        place = self._place(first, start, False)
        last = max(first, min(bisect_left(self._starts, end), len(self._snippets)) - 1)
        if self._snippets[last].passage:
            stop = self._place(last, end, True)
            if stop.file == place.file and stop.end >= place.start:
                place = Passage(place.file, place.start, stop.end)
        return place.location

    def spans(self) -> list[tuple[str, int, int]]:
        passages = (each.passage for each in self._snippets if each.passage)
        return [(each.file.path, each.start, each.end) for each in passages]

    def write_back(self, text: str) -> list[Replacement] | Finding:
        replacements = []
        for start, end, new in _changed_lines(self.text, text):
            found = self._replacement(start, end, new)
            found = found or self._replacement(*_narrowed(self.text, start, end, new))
            if found is None:
                message = "this text has to change, but Terragrunt computes it"
                return COMPUTED_TEXT.at(self.locate(start, end), message)
            replacements.append(found)
        return replacements

    def _place(self, index: int, offset: int, is_end: bool) -> Passage:
        """The point in its file for an offset in a snippet."""
        text, passage = self._snippets[index].text, self._snippets[index].passage
        assert passage
        inside = min(max(offset - self._starts[index], 0), len(text))
        if text != passage.text:
            inside = len(passage.text) if inside and (is_end or inside == len(text)) else 0
        return Passage(passage.file, passage.start + inside, passage.start + inside)

    def _replacement(self, start: int, end: int, new: str) -> Replacement | None:
        """None unless the span is written in one stretch of one file."""
        starts, count = self._starts, len(self._snippets)
        first = bisect_left(starts, start)  # A dropped indent belongs to the line that follows.
        if first == count or starts[first] > start:
            first -= 1
        last = max(first, bisect_left(starts, end) - 1)
        covered = self._snippets[max(first, 0) : last + 1]
        passages = [each.passage for each in covered if each.passage]
        if not covered or len(passages) < len(covered):
            return None
        if any((a.file, a.end) != (b.file, b.start) for a, b in pairwise(passages)):
            return None
        for index, offset in ((first, start), (last, end)):
            each = self._snippets[index]
            is_atom = each.passage and each.text != each.passage.text
            if is_atom and starts[index] < offset < starts[index + 1]:
                return None
        point = self._place(first, start, False)
        file, begin = point.file, point.start
        written = self._encoded(new, covered[0], file.text[begin - 1 : begin] == "\n")
        stop = self._place(last, end, True).end
        if covered[0].quoting == "bare-yaml" and begin == passages[0].start and written[:1] == ">":
            # YAML would take `>= 2.0` for the start of a folded block.
            written, stop = f'"{written}{file.text[stop : passages[-1].end]}"', passages[-1].end
        return Replacement(Path(file.path), file.text, begin, stop, written)

    def _encoded(self, text: str, host: Snippet, starts_line: bool) -> str:
        pieces = re.split(f"({_STAND_INS})", text)
        for index, piece in enumerate(pieces):
            if index % 2:
                pieces[index] = self._restored(piece, host)
            elif host.quoting == "quotes":
                pieces[index] = code.string(piece).text[1:-1]
            elif host.quoting == "heredoc":
                pieces[index] = re.sub(r"([$%])\{", r"\1\1{", piece)
        where = r"(?:^|(?<=\n))" if starts_line else r"(?<=\n)"
        return re.sub(where + r"(?=[^\r\n])", host.indent, "".join(pieces))

    def _restored(self, spelling: str, host: Snippet) -> str:
        """A rewrite may move a stand-in into a string, or out of one."""
        if spelling in self._stand_ins:
            return self._stand_ins[spelling]
        if spelling.startswith("$"):
            return f"$${{{self._stand_ins[spelling[2:-1]]}}}"
        quote = '\\"' if host.quoting == "quotes" else '"'
        return quote + self._stand_ins[f"${{{spelling}}}"] + quote


def _changed_lines(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    before, after = _LINE.findall(old), _LINE.findall(new)
    starts = [0, *accumulate(map(len, before))]
    for tag, first, last, begin, end in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "replace" and last - first == end - begin:
            for line, text in enumerate(after[begin:end], first):
                yield starts[line], starts[line + 1], text
        elif tag != "equal":
            yield starts[first], starts[last], "".join(after[begin:end])


def _narrowed(text: str, start: int, end: int, new: str) -> tuple[int, int, str]:
    """The same change, without the words that stay at either end."""
    before, after = _TOKEN.findall(text[start:end]), _TOKEN.findall(new)
    while before and after and before[-1] == after[-1]:
        end -= len(after.pop())
        before.pop()
    kept = 0
    while kept < min(len(before), len(after)) and before[kept] == after[kept]:
        kept += 1
    return start + len("".join(before[:kept])), end, "".join(after[kept:])
