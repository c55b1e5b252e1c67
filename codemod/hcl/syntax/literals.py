"""Checks names and numbers, and decodes the escapes in template text."""

import re

from .errors import SyntaxFault

_NUMBER = r"([0-9]+(?:\.[0-9]*)?)(?:[eE][+-]?0*([0-9]+))?"
_MAX_EXPONENT = 2**31 - 1
_MAX_EXPONENT_OF_ZERO = 2**63 - 1

_ESCAPE = r"\$\$\{|%%\{|\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)"
_MEANINGS = {
    "$${": "${",
    "%%{": "%{",
    r"\n": "\n",
    r"\r": "\r",
    r"\t": "\t",
    r"\"": '"',
    r"\\": "\\",
}


def is_identifier(text: str) -> bool:
    # Like a digit, a hyphen may stand anywhere but first.
    return text.replace("-", "0").isidentifier()


def check_number(source: str, start: int) -> None:
    match = re.fullmatch(_NUMBER, source)
    if not match:
        raise SyntaxFault(start, "this is not a valid number; a version or address needs quotes")
    limit = _MAX_EXPONENT if match[1].strip("0.") else _MAX_EXPONENT_OF_ZERO
    if match[2] and int(match[2][:20]) > limit:
        raise SyntaxFault(start, "the exponent of this number is too large")


def decode_heredoc(source: str) -> str:
    return source.replace("$${", "${").replace("%%{", "%{")


def decode_quoted(source: str, start: int) -> str:
    if "\\" not in source:
        return decode_heredoc(source)
    return re.sub(_ESCAPE, lambda match: _meaning(match[0], start + match.start()), source)


def _meaning(escape: str, offset: int) -> str:
    if escape in _MEANINGS:
        return _MEANINGS[escape]
    if escape in (r"\u", r"\U"):
        digits = 4 if escape == r"\u" else 8
        raise SyntaxFault(offset, f"`{escape}` must be followed by {digits} hexadecimal digits")
    if len(escape) == 2:
        raise SyntaxFault(offset, f"`{escape}` is not an escape; write `\\\\` for a backslash")
    code = int(escape[2:], 16)
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise SyntaxFault(offset, f"`{escape}` is not a Unicode character")
    return chr(code)
