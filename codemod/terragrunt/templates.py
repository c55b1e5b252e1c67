"""Cuts the literal text of a template into snippets that each know their place."""

import re
from collections.abc import Iterator

from ..hcl.syntax.errors import HclSyntaxError
from ..hcl.syntax.literals import decode_heredoc, decode_quoted
from ..hcl.syntax.nodes import Template
from ..hcl.syntax.parser import parse_expression
from .resolved import NotResolved, Passage, Quoting, Snippet

_ESCAPES = r"\$\$\{|%%\{"
_IN_QUOTES = re.compile(rf"({_ESCAPES}|\\(?:u[0-9a-fA-F]{{4}}|U[0-9a-fA-F]{{8}}|.))")
_IN_HEREDOC = re.compile(rf"({_ESCAPES})|(?<=\n)")
_INDENT = re.compile(r"^[ \t]*(?=\S)", re.MULTILINE)


def heredoc_indent(node: Template, text: str) -> str:
    """What `<<-` takes from the start of each line."""
    if not node.parts or not text.startswith("<<-", node.start):
        return ""
    indents = _INDENT.findall(text, node.parts[0].start, node.parts[-1].end)
    return str(min(indents, key=len, default=""))


def snippets(passage: Passage, quoting: Quoting, indent: str) -> Iterator[Snippet]:
    """One for each escape, each dropped indent, and the rest of each line."""
    file, start, end = _stripped(passage, quoting)
    pattern = _IN_QUOTES if quoting == "quotes" else _IN_HEREDOC
    for source in filter(None, pattern.split(file.text[start:end])):
        if (
            indent
            and file.text[start - 1] == "\n"
            and not source.strip(" \t").startswith(("\r", "\n"))
        ):
            yield Snippet("", Passage(file, start, start + len(indent)), quoting, indent)
            source, start = source[len(indent) :], start + len(indent)
        text = decode_quoted(source, start) if quoting == "quotes" else decode_heredoc(source)
        if text:
            yield Snippet(text, Passage(file, start, start + len(source)), quoting, indent)
        start += len(source)


def _stripped(passage: Passage, quoting: Quoting) -> Passage:
    """Without the space that a `~` beside it removes, which reaches over one line at most."""
    file, start, end = passage
    lines = [passage.text] if quoting == "quotes" else passage.text.splitlines(keepends=True)
    if lines and file.text.endswith("~}", 0, start):
        start += len(lines[0]) - len(lines[0].lstrip())
    if lines and file.text.startswith(("${~", "%{~"), end):
        end -= len(lines[-1]) - len(lines[-1].rstrip())
    return Passage(file, start, max(start, end))


def parse_template(text: str) -> Template:
    """A whole file as a template, with spans in that file. Raises NotResolved if it is not one."""
    opener, marker = "<<END_OF_FILE\n", "\nEND_OF_FILE"
    try:
        template = parse_expression(opener + text + marker)
    except HclSyntaxError:
        raise NotResolved from None
    assert isinstance(template, Template)
    for node in template.walk():
        node.start = min(max(node.start - len(opener), 0), len(text))
        node.end = min(node.end - len(opener), len(text))
    return template
