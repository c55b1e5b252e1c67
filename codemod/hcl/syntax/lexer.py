"""Splits HCL into tokens. What a character means depends on a stack of open brackets and quotes."""

import re
from collections.abc import Generator, Iterator
from sys import intern

from msgspec import Struct

from .errors import SyntaxFault
from .limits import MAX_DEPTH, TOO_DEEP
from .tokens import IN_NAME, Token

# Takes in everything beyond ASCII, which `_check_name` then narrows.
_NAME = rf"[^\x00-@\[-^`{{-\x7f]{IN_NAME}*+"

# The next token, or an empty one where none can start. A group for each kind would be far slower.
_TOKEN = re.compile(
    rf"[ \t]*+({_NAME}"
    r"|\n|\r\n"
    r"|[(){}\[\],?+*%-]|=[=>]?|\.(?:\.\.|)|::?|[!<>]=|[!>]|&&|\|\||~\}"  # Brackets and marks
    r'|"[^"\\$%\r\n]*+"|"'  # A whole plain string, or else its quote
    r"|[0-9](?:\.*(?:[eE][+-]?)?[0-9]+)*"
    r"|(?:#|//)[^\n]*(?!(?<=\r)\n)|/\*(?s:.*?)\*/|/(?!\*)"  # A comment, without any CRLF, or `/`
    rf"|<<-?{_NAME}\r?\n|<(?!<[^<])"  # The start of a heredoc, or `<`
    r"|)"
)
_MARKS = (*"=.,:?!+-*/%<>", "==", "!=", "<=", ">=", "=>", "&&", "||", "::", "...")
_KIND_BY_TEXT = {
    **{mark: mark for mark in _MARKS},
    **dict.fromkeys(("\n", "\r\n"), "NEWLINE"),
    **dict.fromkeys(("(", "[", "{", '"'), "opener"),
    **dict.fromkeys((")", "]", "}", "~}"), "closer"),
    "": "nothing",
}
# For all other tokens but names.
_KIND_BY_START = {
    **dict.fromkeys("0123456789", "NUMBER"),
    **dict.fromkeys("#/", "COMMENT"),
    '"': "STRING",
    "<": "opener",
}

# Both find the next place where literal text may end. Few files need the second compiled.
_SEQUENCE = r"\$\$\{|%%\{|(?P<sequence>[$%]\{~?)"
_IN_QUOTES = re.compile(rf'\\[^\r\n]|{_SEQUENCE}|(?P<end>")|(?P<fault>[\r\n]|\Z)')
_PADDING = r"[^\S\r\n\x1c-\x1f]*"
_IN_HEREDOC = (
    rf"(?m){_SEQUENCE}|(?P<end>^{_PADDING}(?P<marker>[^\s$%]+){_PADDING}(?=\r?\n))"
    r"|(?<![$%])[$%]\r\r\n"  # The one place where Terraform lets a lone carriage return pass.
    r"|(?P<fault>\r(?!\n)|\Z)"
)

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "INTERPOLATE": "}", "DIRECTIVE": "}"}
_STRAY_CHARACTERS = {
    "'": "strings take double quotes, not single quotes",
    "`": "strings take double quotes, not backticks",
    "\u201c": "strings take straight double quotes, not curly ones",
    ";": "items are separated by line breaks, not by `;`",
    "/": "this comment is never closed with `*/`",
    "<": "a heredoc starts with `<<NAME` or `<<-NAME`, and then a line break at once",
    "$": "`${...}` is only for use inside a string",
    "\r": "a carriage return stands here without a line feed",
}


class _Mode(Struct, frozen=True):
    kind: str  # The kind, text and start of the token that opened it.
    opener: str
    start: int
    newline: str  # The kind of a line ending directly inside it.
    is_body: bool = False


def tokenize(
    text: str, start: int = 0, end: int | None = None, *, expression: bool = False
) -> Iterator[Token]:
    """Every token of a run of items, or of one expression. Brackets and quotes must pair up."""
    end = len(text) if end is None else end
    position = start + (start == 0 and text.startswith("\ufeff"))
    newline = "BREAK" if expression else "NEWLINE"
    modes = [_Mode("", "", start, newline, is_body=not expression)]
    previous = ""
    while True:
        for match in _TOKEN.finditer(text, position, end):
            source, position = match[1], match.end()
            start = position - len(source)
            kind = _KIND_BY_TEXT.get(source) or _KIND_BY_START.get(source[0])
            if kind is None:
                kind = "NAME"
                source = intern(source)  # A file says the same few names over and over.
                if not source.isascii():
                    _check_name(source, start)
            elif kind == "NEWLINE":
                kind = newline
            elif kind == "opener" or kind == "closer":
                if kind == "opener":
                    previous = _open(modes, text, source, start, previous)
                else:
                    previous = _close(modes, source, start)
                yield previous, source, start, position
                if previous in {"QUOTE", "HEREDOC", "END_SEQUENCE"}:
                    break  # Literal text follows, and the search starts again after it.
                newline = modes[-1].newline
                continue
            elif kind == "COMMENT":
                yield kind, source, start, position
                continue
            elif kind == "nothing":
                if start < end:
                    raise _stray(text[start], start)
                if len(modes) > 1:
                    raise _unclosed(modes[-1])
                return
            previous = kind
            yield kind, source, start, position
        position = yield from _template_text(modes, text, position, end)
        previous, newline = "STRING", modes[-1].newline


def _open(modes: list[_Mode], text: str, source: str, start: int, previous: str) -> str:
    """Enters a mode, and returns the kind of its opener."""
    if len(modes) > MAX_DEPTH:
        raise SyntaxFault(start, TOO_DEEP)
    kind, newline, is_body = source, "BREAK", False
    if source == "{":
        is_body = modes[-1].is_body and previous in ("NAME", "STRING")
        if is_body or _peek(text, start + 1) != "for":
            newline = "NEWLINE"
    elif source == "[":
        if _peek(text, start + 1) == "*":
            newline = modes[-1].newline
    elif source == '"':
        kind = "QUOTE"
    elif source != "(":
        kind = "HEREDOC"
        _check_name(_marker(source), start + source.index(_marker(source)))
    modes.append(_Mode(kind, source, start, newline, is_body))
    return kind


def _close(modes: list[_Mode], source: str, start: int) -> str:
    """Leaves a mode, and returns the kind of its closer."""
    if len(modes) == 1:
        raise SyntaxFault(start, f"this `{source}` closes nothing")
    mode = modes.pop()
    if mode.kind != mode.opener and source.endswith("}"):
        return "END_SEQUENCE"
    if source != (closer := _CLOSER_OF[mode.kind]):
        cause = f"expected `{closer}` to close the last `{mode.opener}`, but found `{source}`"
        raise SyntaxFault(start, cause)
    return source


def _template_text(
    modes: list[_Mode], text: str, start: int, end: int
) -> Generator[Token, None, int]:
    """Yields literal text and the token that ends it. Returns the offset where code goes on."""
    mode = modes[-1]
    quoted = mode.kind == "QUOTE"
    marker = "" if quoted else _marker(mode.opener)
    for match in (_IN_QUOTES if quoted else re.compile(_IN_HEREDOC)).finditer(text, start, end):
        found, source = match.lastgroup, match[0]
        if found == "fault":
            if source == "\r" and not quoted:
                raise _stray("\r", match.start())
            break
        if found is None or (found == "end" and not quoted and match["marker"] != marker):
            continue
        text_end, position = match.span()
        if text_end > start:
            yield "QUOTED_TEXT" if quoted else "HEREDOC_TEXT", text[start:text_end], start, text_end
        if found == "end":
            kind = "END_QUOTE" if quoted else "END_HEREDOC"
            modes.pop()
        else:
            kind = "INTERPOLATE" if source[0] == "$" else "DIRECTIVE"
            modes.append(_Mode(kind, source, text_end, "BREAK"))
        yield kind, source, text_end, position
        return position
    raise _unclosed(mode)


def _marker(opener: str) -> str:
    return opener.lstrip("<-").rstrip("\r\n")


def _peek(text: str, position: int) -> str:
    """The next token that is no comment or line ending."""
    while match := _TOKEN.match(text, position):
        source, position = match[1], match.end()
        if not source and text.startswith("\r", position):
            position += 1  # It is reported once the lexer gets there.
        elif not source.startswith(("\n", "\r", "#", "//", "/*")):
            break
    return source


def _check_name(name: str, start: int) -> None:
    for index, character in enumerate(name):
        is_python_name = (f"_{character}" if index else character).isidentifier()
        # Unicode 15.1 let these four into names. Terraform's tables are older.
        if character in "\u200c\u200d\u30fb\uff65" or not (is_python_name or character == "-"):
            raise _stray(character, start + index)


def _stray(character: str, offset: int) -> SyntaxFault:
    visible = character.isprintable() and not character.isspace()
    shown = f"`{character}`" if visible else f"the invisible character U+{ord(character):04X}"
    cause = f"{shown} is not allowed outside strings and comments"
    return SyntaxFault(offset, _STRAY_CHARACTERS.get(character, cause))


def _unclosed(mode: _Mode) -> SyntaxFault:
    if mode.kind == "QUOTE":
        cause = "this string is not closed on its line; for several lines use `\\n` or a heredoc"
    elif mode.kind == "HEREDOC":
        cause = (
            f"this heredoc is never closed: `{_marker(mode.opener)}` must stand alone on a line, "
            "with a line break after it"
        )
    else:
        cause = f"this `{mode.opener}` is never closed with `{_CLOSER_OF[mode.kind]}`"
    return SyntaxFault(mode.start, cause)
