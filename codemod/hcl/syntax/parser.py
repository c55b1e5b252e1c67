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

_Rule = tuple[str, int, Callable[..., object]]
# A value, the state that it was read in, and the rest of the stack. Far faster than a list.
_Stack = tuple[object, int, Any]

_KEYWORDS = frozenset({"for", "in", "if", "else", "endif", "endfor"})
# No rule has ten children, so a longer stack can only belong to a tree that is too deep.
_MAX_STACK = 10 * limits.MAX_DEPTH
# What `_climb` has given, by its arguments. Every term climbs through all the operator rules.
_CLIMBS: dict[int, dict[str, dict[str, tuple[int, int | None]]]] = {}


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
        (name, size, getattr(build, maker) if maker else lambda child: child)
        for name, size, maker in table.rules
    ]


def _run(goal: str, tokens: Iterator[Token], end: int, comments: list[Comment]) -> Any:
    table, rules = _machine()
    states, state = table.states, table.starts[goal]
    # These three are a `_Stack`, held apart so that most rules build no tuple.
    value: Any = None
    parent = state
    stack: Any = None
    height = 0
    for token in chain(islice(tokens, limits.MAX_TOKENS), _last_token(tokens, end)):
        kind = token[0]
        if kind == "NAME":
            if token[1] in _KEYWORDS and token[1] in states[state]:
                kind = token[1]
                token = kind, kind, token[START], token[END]
        elif kind == "BREAK":
            continue
        elif kind == "COMMENT":
            comments.append(Comment(token[START], token[END], token[TEXT]))
            continue
        action = states[state].get(kind)
        while action is not None and action < 0:
            name, size, make = rules[~action]
            if size == 1:
                value = make(value)
            elif size == 3:
                second, _, (first, parent, stack) = stack
                value = make(first, second, value)
            elif size == 2:
                first, parent, stack = stack
                value = make(first, value)
            elif size == 0:
                stack = value, parent, stack
                value, parent = make(), state
            else:
                children = [value]
                for _ in range(size - 1):
                    value, parent, stack = stack
                    children.append(value)
                value = make(*children[::-1])
            height += 1 - size
            try:
                state, action = _CLIMBS[parent][name][kind]
            except KeyError:
                by_kind = _CLIMBS.setdefault(parent, {}).setdefault(name, {})
                state, action = by_kind[kind] = _climb(parent, name, kind)
        if action is None:
            if state == table.ends[goal] and kind == "$END":
                break
            raise _unexpected(token, state, (value, parent, stack))
        stack = value, parent, stack
        value, parent, state = token, state, action
        height += 1
        if height > _MAX_STACK:
            raise SyntaxFault(token[START], limits.TOO_DEEP)
    return value


def _climb(parent: int, name: str, kind: str) -> tuple[int, int | None]:
    """The state and its action after a rule, and after each one that only passes its value on."""
    table, _ = _machine()
    while True:
        state = table.states[parent][name]
        action = table.states[state].get(kind)
        if action is None or action >= 0 or table.rules[~action][2]:
            return state, action
        name = table.rules[~action][0]


def _last_token(rest: Iterator[Token], end: int) -> Iterator[Token]:
    if surplus := next(rest, None):
        raise SyntaxFault(surplus[START], limits.TOO_DENSE)
    yield "$END", "", end, end


def _unexpected(token: Token, state: int, stack: _Stack) -> SyntaxFault:
    from .diagnose import unexpected

    values, path = [], [state]
    while stack[2]:  # The bottom holds no value.
        value, state, stack = stack
        values.append(value)
        path.append(state)
    return unexpected(token, partial(_accepts, path[::-1]), values[::-1])


def _accepts(path: list[int], kind: str) -> bool:
    """Tries the token out, since an LALR state also lists tokens that fail a few steps on."""
    table, rules = _machine()
    while (action := table.states[path[-1]].get(kind)) is not None and action < 0:
        name, size, _ = rules[~action]
        path = path[: len(path) - size]
        path.append(table.states[path[-1]][name])
    return action is not None
