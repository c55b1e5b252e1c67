"""Regular expressions, as far as Python's mean the same as Terraform's."""

import re
import warnings
from collections.abc import Iterator

from ..convert import list_of
from ..errors import EvaluationError, Inexact, check_length
from ..types import STRING
from ..value import Value, from_plain, null_of, string_of
from .table import function

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "lower": "a-z",
    "space": r"\s",
    "upper": "A-Z",
    "word": r"\w",
    "xdigit": "0-9A-Fa-f",
}
_TOKEN = (
    r"(?s)\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\(\?<(?=\w)|\(\?<?[=!>#(]|\(\?P=|\{,|[*+?]\+|."
)
_SHORT_TEXT = 24


@function
def regex(pattern: str, text: str) -> Value:
    for found in _matches(pattern, text):
        return _captured(found)
    raise EvaluationError("the pattern does not match")


@function
def regexall(pattern: str, text: str) -> Value:
    example = _compiled(pattern, text)
    nothing = [null_of(STRING)] * example.groups
    shape = dict(zip(example.groupindex, nothing, strict=False)) or nothing or ""
    return list_of(map(_captured, _matches(pattern, text)), from_plain(shape).type)


@function
def replace(text: str, old: str, new: str) -> str:
    if len(old) < 2 or not old[0] == old[-1] == "/":
        check_length(len(text) + text.count(old) * (len(new) - len(old)))
        return text.replace(old, new)
    pieces, end, length = [], 0, 0
    for found in _matches(old[1:-1], text):
        pieces += [text[end : found.start()], _expanded(new, found)]
        end = found.end()
        check_length(length := length + len(pieces[-1]))
    return "".join(pieces) + text[end:]


def _matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    end = -1
    for found in _compiled(pattern, text).finditer(text):
        if found.end() > end:  # Terraform skips an empty match that touches the one before.
            yield found
        end = found.end()


def _compiled(pattern: str, text: str) -> re.Pattern[str]:
    tokens = re.findall(_TOKEN, pattern)
    if len(text) > _SHORT_TEXT and _may_explode(tokens, len(text)):
        raise Inexact
    is_multiline = bool(re.search(r"\(\?[a-zA-Z]*m", pattern))
    try:
        with warnings.catch_warnings(action="error"):
            return re.compile("".join(_translated(t, is_multiline) for t in tokens), re.ASCII)
    except (re.error, Warning, OverflowError):
        raise Inexact from None


def _translated(token: str, is_multiline: bool) -> str:
    if token == r"\z" or (token == "$" and not is_multiline):
        return r"\Z"
    if token == "(?<":
        return "(?P<"
    if token.startswith("[") and len(token) > 1:
        return re.sub(r"\[:(\w+):\]", lambda found: _CLASSES.get(found[1], r"\p"), token)
    if len(token) > 1 and (token[0] != "\\" or token[1] in "123456789ZuUN"):
        raise Inexact  # Only Python has this.
    return token


def _may_explode(tokens: list[str], length: int) -> bool:
    """Terraform's matching is linear, but Python's backtracks, as on `(a+)+b` or `.*.*.*b`."""
    groups = [False]  # Whether each open group has a choice to make.
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if token.startswith("("):
            groups.append(False)
        elif token == ")" and len(groups) > 1:
            has_choice = groups.pop()
            if has_choice and following in ("*", "+", "{"):
                return True
            groups[-1] |= has_choice
        elif token in ("*", "+", "{", "|"):
            groups[-1] = True
    return bool(length ** min(tokens.count("*") + tokens.count("+"), 4) > 10**9)


def _captured(found: re.Match[str]) -> Value:
    def group(text: str | None) -> Value:
        return null_of(STRING) if text is None else string_of(text)

    if 0 < len(found.re.groupindex) < found.re.groups:
        raise EvaluationError("a pattern cannot have both named and unnamed groups")
    named = {name: group(text) for name, text in found.groupdict().items()}
    return from_plain(named or [group(text) for text in found.groups()] or found[0])


def _expanded(template: str, found: re.Match[str]) -> str:
    def filled(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2]
        if name is None:
            return "$"
        if name.isdigit() and len(name) < 5 and int(name) <= found.re.groups:
            return found[int(name)] or ""
        return found.groupdict().get(name) or ""

    return re.sub(r"\$\$|\$\{(\w+)\}|\$(\w+)", filled, template, flags=re.ASCII)
