"""The literal text of a template, after escapes, `~` and `<<-` have done their work."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ....hcl.syntax import nodes
from ....hcl.syntax.errors import HclSyntaxError
from ....hcl.syntax.literals import decode_heredoc, decode_quoted
from ....hcl.syntax.nodes import Node, Template, Text
from ....hcl.syntax.parser import parse_expression
from .errors import Inexact
from .passages import HostFile, Passage, Quoting, Snippet

_ESCAPE = r"\$\$\{|%%\{"
_QUOTED_ESCAPE = rf"{_ESCAPE}|\\(?:u[0-9a-fA-F]{{4}}|U[0-9a-fA-F]{{8}}|.)"


class Layout(Struct, frozen=True):
    snippets: dict[Text, list[Snippet]]  # One for each escape, dropped indent and rest of a line.
    quoting: Quoting
    indent: str  # What `<<-` takes from each line.


class _Line(Struct, frozen=True):
    owner: Text
    start: int
    end: int


def plain_layout(template: Template, file: HostFile) -> Layout | None:
    """The quick way, for the many strings that are one text with no escape."""
    match template:
        case Template(heredoc=False, parts=[Text() as text]) if text.end - text.start == len(
            text.value
        ):
            snippet = Snippet(text.value, Passage(file, text.start, text.end), "quotes")
            return Layout({text: [snippet]}, "quotes", "")
    return None


def layout_of(template: Template, file: HostFile) -> Layout:
    quoting: Quoting = "heredoc" if template.heredoc else "quotes"
    texts = list(_texts(template.parts))
    lines = [line for text in texts for line in _lines(text, file.text, quoting)]
    is_indented = file.text.startswith("<<-", template.start) and template.heredoc
    indent, indented = _indent(template, lines, file.text) if is_indented else ("", set())
    snippets: dict[Text, list[Snippet]] = {text: [] for text in texts}
    for line in lines:
        start, found = line.start, snippets[line.owner]
        if indent and line in indented:
            found.append(Snippet("", Passage(file, start, start + len(indent)), quoting, indent))
            start += len(indent)
        escape = _ESCAPE if template.heredoc else _QUOTED_ESCAPE
        for source in filter(None, re.split(f"({escape})", file.text[start : line.end])):
            text = decode_heredoc(source) if template.heredoc else decode_quoted(source, start)
            found.append(Snippet(text, Passage(file, start, start + len(source)), quoting, indent))
            start += len(source)
    return Layout(snippets, quoting, indent)


def parse_template(text: str) -> Template:
    """A whole file as a template, with spans in that file."""
    opener, marker = "<<END_OF_FILE\n", "\nEND_OF_FILE"
    try:
        template = parse_expression(opener + text + marker)
    except HclSyntaxError:
        raise Inexact from None
    assert isinstance(template, Template)
    for node in template.walk():
        node.start = min(max(node.start - len(opener), 0), len(text))
        node.end = min(node.end - len(opener), len(text))
    template.parts = [part for part in template.parts if part.start < part.end]
    return template


def _texts(parts: Sequence[Node]) -> Iterator[Text]:
    for part in parts:
        if isinstance(part, Text):
            yield part
        elif isinstance(part, nodes.IfDirective | nodes.ForDirective):
            yield from _texts(part.children())


def _lines(text: Text, source: str, quoting: Quoting) -> list[_Line]:
    """Without the space that a `~` beside it removes, which reaches over one line at most."""
    pattern = re.compile(r"[^\n]*\n|[^\n]+" if quoting == "heredoc" else r"(?s).+")
    lines = [_Line(text, *found.span()) for found in pattern.finditer(source, text.start, text.end)]
    space = r"\s" if quoting == "heredoc" else r"(?:\s|\\[nrt])"
    if lines and source.endswith("~}", 0, text.start):
        rest = re.sub(rf"\A{space}+", "", source[lines[0].start : lines[0].end])
        lines[0] = replace(lines[0], start=lines[0].end - len(rest))
    if lines and source.startswith(("${~", "%{~"), text.end):
        tokens = re.findall(r"(?s)\\.|.", source[lines[-1].start : lines[-1].end])
        while tokens and re.fullmatch(space, tokens[-1]):
            tokens.pop()
        lines[-1] = replace(lines[-1], end=lines[-1].start + len("".join(tokens)))
    return lines


def _indent(template: Template, lines: list[_Line], source: str) -> tuple[str, set[_Line]]:
    """The least indent, and the lines that lose it. Lines that `~` has joined count as one."""
    indents: dict[_Line, str] = {}
    line_start = template.parts[0].start if template.parts else None
    for line in lines:
        text = source[line.start : line.end]
        if line_start is not None and line_start != line.start:
            return "", set()  # The line starts with `${` or `%{`.
        if line_start is not None and (text.strip() or not text.endswith("\n")):
            indents[line] = text[: len(text) - len(text.lstrip())]
        line_start = line.end if text.endswith("\n") else None
    return min(indents.values(), key=len, default=""), set(indents)
