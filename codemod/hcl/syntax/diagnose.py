"""Says in plain words why the parser cannot take a token."""

from collections.abc import Callable, Sequence

from .errors import SyntaxFault
from .tokens import KIND, START, TEXT, Token

_FOUND = {
    "$END": "the end of the text",
    "NEWLINE": "the end of the line",
    "STRING": "a string",
    "QUOTE": "a string",
    "HEREDOC": "a heredoc",
    "NUMBER": "a number",
}
# Operators are left out: one may follow any value, and is seldom what is missing.
_EXPECTED = {
    "NAME": "a name",
    **{kind: f"`{kind}`" for kind in ("in", "else", "endif", "endfor", "=", ":", "=>", ",")},
    "NEWLINE": "a line break",
    **{kind: f"`{kind}`" for kind in (")", "]", "}")},
    "END_SEQUENCE": "`}`",
}
_CONTINUATIONS = {"?", ":", ".", "&&", "||", "+", "-", "*", "/", "%", "==", "!="}
_WRAP = "an expression that spans lines needs parentheses around it"


def unexpected(
    token: Token, accepts: Callable[[str], bool], stack: Sequence[object]
) -> SyntaxFault:
    """`accepts` tells which kinds could stand there, and `stack` holds what was read so far."""
    kind = token[KIND]
    if kind in ("END_QUOTE", "END_HEREDOC"):
        return _unended_directive(stack)
    found = _FOUND.get(kind) or f"`{token[TEXT]}`"
    cause = f"expected {_expectation(accepts)}, but found {found}"
    hint = _hint(token, accepts, stack)
    return SyntaxFault(token[START], f"{cause}; {hint}" if hint else cause)


def _expectation(accepts: Callable[[str], bool]) -> str:
    if accepts("HEREDOC"):
        return "a value"
    if accepts("STRING"):
        return "`=`, a block label or `{`" if accepts("=") else "a block label or `{`"
    if accepts("NAME"):
        return "a name" if accepts("NUMBER") or not accepts("NEWLINE") else "an argument or a block"
    if accepts("if") and accepts("for"):
        words = [f"`{kind}`" for kind in ("if", "for", "else", "endif", "endfor") if accepts(kind)]
    elif accepts("::") and not accepts("."):
        words = ["`(`"]
    else:
        words = [word for kind, word in _EXPECTED.items() if accepts(kind)]
    *others, last = words or [_FOUND["$END"]]
    return f"{', '.join(others)} or {last}" if others else last


def _hint(token: Token, accepts: Callable[[str], bool], stack: Sequence[object]) -> str | None:
    kind = token[KIND]
    starts_item = accepts("NAME") and accepts("NEWLINE")
    if _kinds(stack[-1:]) == ["for"] and kind in ("=", ":"):
        return "a first key named `for` needs quotes"
    if starts_item and kind in _CONTINUATIONS:
        return _WRAP
    if starts_item and kind == "STRING":
        return "argument names take no quotes"
    if kind == "NEWLINE" and accepts("HEREDOC") and _kinds(stack[-1:]) != ["="]:
        return _WRAP
    if kind in ("NEWLINE", ",") and accepts("}") and not accepts("NEWLINE"):
        return "a block that starts on the line of its `{` holds one argument and ends on that line"
    if kind in ("NAME", ",") and accepts("NEWLINE") and not accepts(","):
        return "each argument and block goes on a line of its own"
    return None


def _unended_directive(stack: Sequence[object]) -> SyntaxFault:
    kinds = _kinds(stack)
    index = max(
        index
        for index, kind in enumerate(kinds)
        if kind == "DIRECTIVE" and kinds[index + 1] != "else"
    )
    name = "if" if kinds[index + 1] == "if" else "for"
    opener = stack[index]
    assert isinstance(opener, tuple)
    return SyntaxFault(opener[START], f"this `%{{{name}}}` is never closed with `%{{end{name}}}`")


def _kinds(stack: Sequence[object]) -> list[str | None]:
    return [value[KIND] if type(value) is tuple else None for value in stack]
