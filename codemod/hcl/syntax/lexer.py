"""Splits HCL into tokens. What a character means depends on a stack of open brackets and quotes."""

import re
from collections.abc import Generator, Iterator
from sys import intern

from msgspec import Struct

from .errors import SyntaxFault
from .limits import MAX_DEPTH, TOO_DEEP
from .tokens import START, TEXT, Token

# Takes in everything beyond ASCII, which `_check_name` then narrows.
_NAME = r"[^\x00-@\[-^`{-\x7f][^\x00-,./:-@\[-^`{-\x7f]*"

_CODE = re.compile(
    rf"""[ \t]*(?:
      (?P<NAME>{_NAME})
    | (?P<NEWLINE>\r?\n)
    | (?P<STRING>"[^"\\$%\r\n]*")
    | (?P<COMMENT>(?:\#|//)[^\n]*?(?=\r?\n|\Z) | /\*(?s:.*?)\*/)
    | (?P<opener>[(\[{{"] | <<-?{_NAME}\r?\n)
    | (?P<closer>[)\]}}] | ~\}})
    | (?P<mark>[=!<>]= | => | && | \|\| | :: | \.\.\. | /(?!\*) | <(?!<[^<]) | [-=.,:?!+*%>])
    | (?P<NUMBER>[0-9](?:\.*(?:[eE][+-]?)?[0-9]+)*)
    | (?P<other>.|\Z)
    )""",
    re.VERBOSE,
)
_IGNORED = re.compile(r"[ \t\r\n]+|(?:#|//)[^\n]*|/\*(?s:.*?)\*/")
_WORD_OR_STAR = re.compile(rf"{_NAME}|\*")

# Both find the next place where literal text may end.
_SEQUENCE = r"\$\$\{|%%\{|(?P<sequence>[$%]\{~?)"
_IN_QUOTES = re.compile(rf'\\[^\r\n]|{_SEQUENCE}|(?P<end>")|(?P<fault>[\r\n]|\Z)')
_PADDING = r"[^\S\r\n\x1c-\x1f]*"
_IN_HEREDOC = re.compile(
    rf"{_SEQUENCE}|(?P<end>^{_PADDING}(?P<marker>[^\s$%]+){_PADDING}(?=\r?\n))"
    r"|(?<![$%])[$%]\r\r\n"  # The one place where Terraform lets a lone carriage return pass.
    r"|(?P<fault>\r(?!\n)|\Z)",
    re.MULTILINE,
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
    opener: Token
    newline: str  # The kind of a line ending directly inside it.
    is_body: bool = False


def tokenize(
    text: str, start: int = 0, end: int | None = None, *, expression: bool = False
) -> Iterator[Token]:
    """Every token of a run of items, or of one expression. Brackets and quotes must pair up."""
    end = len(text) if end is None else end
    position = start + (start == 0 and text.startswith("\ufeff"))
    newline = "BREAK" if expression else "NEWLINE"
    modes = [_Mode(("", "", start, start), newline, is_body=not expression)]
    previous = ""
    scan = _CODE.match
    while True:
        match = scan(text, position, end)
        assert match and match.lastgroup
        kind = match.lastgroup
        source = match[kind]
        start, position = match.span(kind)
        if kind == "NAME":
            source = intern(source)  # A file says the same few names over and over.
            if not source.isascii():
                _check_name(source, start)
        elif kind == "mark":
            kind = source
        elif kind == "NEWLINE":
            kind = newline
        elif kind == "COMMENT":
            yield kind, source, start, position
            continue
        elif kind == "opener" or kind == "closer":
            if kind == "opener":
                token = _open(modes, text, (source, source, start, position), previous)
            else:
                token = _close(modes, (source, source, start, position))
            yield token
            previous = token[0]
            if previous in ("QUOTE", "HEREDOC", "END_SEQUENCE"):
                position = yield from _template_text(modes, text, position, end)
                previous = "STRING"
            newline = modes[-1].newline
            continue
        elif kind == "other":
            if source:
                raise _stray(source, start)
            if len(modes) > 1:
                raise _unclosed(modes[-1].opener)
            return
        previous = kind
        yield kind, source, start, position


def _open(modes: list[_Mode], text: str, token: Token, previous: str) -> Token:
    kind, source, start, end = token
    if len(modes) > MAX_DEPTH:
        raise SyntaxFault(start, TOO_DEEP)
    newline, is_body = "BREAK", False
    if kind == "{":
        is_body = modes[-1].is_body and previous in ("NAME", "STRING")
        if is_body or _peek(text, end) != "for":
            newline = "NEWLINE"
    elif kind == "[":
        if _peek(text, end) == "*":
            newline = modes[-1].newline
    elif kind == '"':
        token = "QUOTE", source, start, end
    elif kind != "(":
        token = "HEREDOC", source, start, end
        _check_name(_marker(token), start + source.index(_marker(token)))
    modes.append(_Mode(token, newline, is_body))
    return token


def _close(modes: list[_Mode], token: Token) -> Token:
    _, source, start, end = token
    if len(modes) == 1:
        raise SyntaxFault(start, f"this `{source}` closes nothing")
    kind, opener, _, _ = modes.pop().opener
    if kind != opener and source.endswith("}"):
        return "END_SEQUENCE", source, start, end
    if source != _CLOSER_OF[kind]:
        cause = f"expected `{_CLOSER_OF[kind]}` to close the last `{opener}`, but found `{source}`"
        raise SyntaxFault(start, cause)
    return token


def _template_text(
    modes: list[_Mode], text: str, start: int, end: int
) -> Generator[Token, None, int]:
    """Yields literal text and the token that ends it. Returns the offset where code goes on."""
    opener = modes[-1].opener
    quoted = opener[TEXT] == '"'
    marker = _marker(opener)
    for match in (_IN_QUOTES if quoted else _IN_HEREDOC).finditer(text, start, end):
        found = match.lastgroup
        if found == "fault":
            if match[0] == "\r" and not quoted:
                raise _stray("\r", match.start())
            break
        if found is None or (found == "end" and not quoted and match["marker"] != marker):
            continue
        if match.start() > start:
            kind = "QUOTED_TEXT" if quoted else "HEREDOC_TEXT"
            yield kind, text[start : match.start()], start, match.start()
        if found == "end":
            modes.pop()
            yield "END_QUOTE" if quoted else "END_HEREDOC", match[0], *match.span()
        else:
            token = "INTERPOLATE" if match[0][0] == "$" else "DIRECTIVE", match[0], *match.span()
            modes.append(_Mode(token, "BREAK"))
            yield token
        return match.end()
    raise _unclosed(opener)


def _marker(heredoc: Token) -> str:
    return heredoc[TEXT].lstrip("<-").rstrip("\r\n")


def _peek(text: str, position: int) -> str:
    """The next token that is no comment or line ending, if it is a word or a star."""
    while ignored := _IGNORED.match(text, position):
        position = ignored.end()
    match = _WORD_OR_STAR.match(text, position)
    return match[0] if match else ""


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


def _unclosed(opener: Token) -> SyntaxFault:
    kind, source, _, _ = opener
    if kind == "QUOTE":
        cause = "this string is not closed on its line; for several lines use `\\n` or a heredoc"
    elif kind == "HEREDOC":
        cause = (
            f"this heredoc is never closed: `{_marker(opener)}` must stand alone on a line, "
            "with a line break after it"
        )
    else:
        cause = f"this `{source}` is never closed with `{_CLOSER_OF[kind]}`"
    return SyntaxFault(opener[START], cause)
