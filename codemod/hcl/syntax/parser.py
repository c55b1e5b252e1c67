"""Parses HCL by running the grammar's LALR table over the lexer's tokens."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, islice
from typing import Any

from . import build, limits
from .collector import collector_paused
from .document import Document
from .errors import SyntaxFault, located
from .lexer import tokenize
from .nodes import Body, Comment, Expression
from .table import Table, load_table, read_grammar
from .tokens import END, START, TEXT, Token

_Rule = tuple[str, int, Callable[..., object] | None]

_KEYWORDS = frozenset({"for", "in", "if", "else", "endif", "endfor"})
# No rule has ten children, so a longer stack can only belong to a tree that is too deep.
_MAX_STACK = 10 * limits.MAX_DEPTH
_CLIMBS: dict[tuple[int, int, str], dict[str, int]] = {}


def parse(text: str) -> Document:
    """Raises `HclSyntaxError`, also for a text beyond the limits."""
    comments: list[Comment] = []
    with located(text), collector_paused():
        if len(text) > limits.MAX_FILE_SIZE:
            raise SyntaxFault(0, limits.TOO_LARGE)
        body = parse_span(text, 0, len(text), comments)
    return Document(text, body, comments)


def parse_span(text: str, start: int, end: int, comments: list[Comment]) -> Body:
    """A run of top-level items. Adds its comments to the list, and raises `SyntaxFault`."""
    body = Body(start, end, _run("file", tokenize(text, start, end), end, comments))
    limits.check_depth(body)
    return body


def parse_expression(text: str) -> Expression:
    """Line breaks count as they do inside parentheses, and a heredoc may end the text."""
    with located(text):
        tokens = tokenize(text + "\n", expression=True)
        expression: Expression = _run("expression", tokens, len(text), [])
        limits.check_depth(expression)
    return expression


@cache
def _machine() -> tuple[Table, list[_Rule]]:
    table = load_table(read_grammar())
    return table, [
        (name, size, getattr(build, maker) if maker else None) for name, size, maker in table.rules
    ]


def _run(goal: str, tokens: Iterator[Token], end: int, comments: list[Comment]) -> Any:
    table, rules = _machine()
    states = table.states
    accepted = states[table.ends[goal]]
    state = states[table.starts[goal]]
    below: list[dict[str, int]] = []  # The state that each of the values was read in.
    values: list[object] = []
    for token in chain(islice(tokens, limits.MAX_TOKENS), _last_token(tokens, end)):
        kind = token[0]
        if kind == "NAME":
            if token[1] in _KEYWORDS and token[1] in state:
                kind = token[1]
                token = kind, kind, token[START], token[END]
        elif kind == "BREAK":
            continue
        elif kind == "COMMENT":
            comments.append(Comment(token[START], token[END], token[TEXT]))
            continue
        action = state.get(kind)
        while action is not None and action < 0:
            name, size, make = rules[~action]
            if make is None:
                # Every term climbs through all the operator rules unchanged, so remember where to.
                step = id(below[-1]), action, kind
                state = _CLIMBS.get(step) or _CLIMBS.setdefault(step, _climb(below[-1], name, kind))
                action = state.get(kind)
                continue
            if size == 1:
                values[-1] = make(values[-1])
            elif size:
                values[-size:] = (make(*values[-size:]),)
                del below[1 - size :]
            else:
                values.append(make())
                below.append(state)
            state = states[below[-1][name]]
            action = state.get(kind)
        if action is None:
            if state is accepted and kind == "$END":
                break
            from .diagnose import unexpected

            raise unexpected(token, partial(_accepts, [*below, state]), values)
        below.append(state)
        values.append(token)
        state = states[action]
        if len(values) > _MAX_STACK:
            raise SyntaxFault(token[START], limits.TOO_DEEP)
    return values[0]


def _climb(parent: dict[str, int], name: str, kind: str) -> dict[str, int]:
    """The state after every reduction that only passes its value on."""
    table, rules = _machine()
    state = table.states[parent[name]]
    while (action := state.get(kind, 0)) < 0 and rules[~action][2] is None:
        state = table.states[parent[rules[~action][0]]]
    return state


def _last_token(rest: Iterator[Token], end: int) -> Iterator[Token]:
    if surplus := next(rest, None):
        raise SyntaxFault(surplus[START], limits.TOO_DENSE)
    yield "$END", "", end, end


def _accepts(stack: list[dict[str, int]], kind: str) -> bool:
    """Tries the token out, since an LALR state also lists tokens that fail a few steps on."""
    table, rules = _machine()
    while (action := stack[-1].get(kind)) is not None and action < 0:
        name, size, _ = rules[~action]
        stack = stack[: len(stack) - size]
        stack.append(table.states[stack[-1][name]])
    return action is not None
