r"""A JSON string as a native expression, and a native expression as a JSON string.

"${var.size}"   <->   var.size
"a \"${b}\""    <->   "a \"${b}\""
"""

import re
from collections.abc import Iterator, Sequence

from ..syntax.document import Document
from ..syntax.errors import HclSyntaxError
from ..syntax.lexer import tokenize
from ..syntax.nodes import (
    Expression,
    ForDirective,
    IfDirective,
    Interpolation,
    Node,
    Template,
    Text,
)
from ..syntax.parser import parse_expression
from .schema import Strings

_SEQUENCE = re.compile(r"([$%])\{")
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\ud800-\udfff]')
_ESCAPES = {'"': r"\"", "\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}


def to_native(string: str, strings: Strings) -> str:
    """Raises `SyntaxFault` or `HclSyntaxError` for a template that is not valid."""
    if strings is Strings.EXPRESSION and _is_expression(string):
        return string.strip()
    quoted = to_quoted(string, strings)
    if _SEQUENCE.search(quoted):
        match parse_expression(quoted):
            case Template(parts=[Interpolation(start=start, end=end, value=inner)]):
                if not re.search(r"[\n#]|//|/\*", quoted[start:end]):
                    return quoted[inner.start : inner.end]
    return quoted


def to_quoted(string: str, strings: Strings) -> str:
    if strings is Strings.LITERAL:
        return f'"{_escaped(_inert(string))}"'
    parts, done = [], 0
    for start, end in _literal_spans(string):
        parts += [string[done:start], _escaped(string[start:end])]
        done = end
    return "".join(['"', *parts, string[done:], '"'])


def to_string(document: Document, node: Expression, strings: Strings) -> str:
    if not isinstance(node, Template) or node.heredoc:
        code = _on_one_line(document.source(node))
        return code if strings is Strings.EXPRESSION else f"${{{code}}}"
    parts, done = [], node.start + 1
    for text in _texts(node.parts):
        value = _inert(text.value) if strings is Strings.TEMPLATE else text.value
        parts += [document.text[done : text.start], value]
        done = text.end
    return "".join([*parts, document.text[done : node.end - 1]])


def _is_expression(string: str) -> bool:
    try:
        parse_expression(string)
    except HclSyntaxError:
        return False
    return True


def _inert(text: str) -> str:
    return _SEQUENCE.sub(r"\1\1{", text)


def _escaped(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        return _ESCAPES.get(match[0]) or f"\\u{code if code < 0x20 else 0xFFFD:04x}"

    return _NEEDS_ESCAPE.sub(escape, text)


def _literal_spans(string: str) -> Iterator[tuple[int, int]]:
    """A template in JSON has no backslash escapes, and so reads as a heredoc does."""
    if not _SEQUENCE.search(string):
        yield 0, len(string)
        return
    marker = "END"
    while marker in string:
        marker += "_"
    opening = f"<<{marker}\n"
    heredoc = opening + string.replace("\r", " ") + f"\n{marker}\n"
    depth = 0
    for kind, _, start, end in tokenize(heredoc, expression=True):
        depth += (kind == "HEREDOC") - (kind == "END_HEREDOC")
        if kind == "HEREDOC_TEXT" and depth == 1:
            yield start - len(opening), min(end - len(opening), len(string))


def _texts(parts: Sequence[Node]) -> Iterator[Text]:
    for part in parts:
        if isinstance(part, Text):
            yield part
        elif isinstance(part, IfDirective):
            yield from _texts([*part.then, *part.otherwise])
        elif isinstance(part, ForDirective):
            yield from _texts(part.parts)


def _on_one_line(source: str) -> str:
    """Without the comments that end a line, which the body around it takes."""
    if "\n" not in source:
        return source
    tokens = list(tokenize(source + "\n", expression=True))
    if any(kind == "HEREDOC" for kind, *_ in tokens):
        return source + "\n"
    parts: list[str] = []
    previous, done, breaks = "", 0, set()
    for kind, text, start, end in tokens:
        if kind in ("NEWLINE", "BREAK") or (kind == "COMMENT" and not text.startswith("/*")):
            breaks.add(kind)
            continue
        if previous == "," and kind in ")]}":
            parts.pop()
        if "NEWLINE" in breaks and previous not in ("{", ",") and kind != "}":
            parts.append(",")
        if start > done and previous not in ("(", "[") and kind not in (")", "]"):
            parts.append(" ")
        parts.append(text)
        previous, done, breaks = kind, end, set()
    return "".join(parts)
