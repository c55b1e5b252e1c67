"""Makes the nodes: one function for each rule or alias in the grammar, given its children."""

from typing import TypeVar

from . import nodes
from .errors import SyntaxFault
from .literals import check_number, decode_heredoc, decode_quoted
from .nodes import Expression, Item, Node, Step
from .tokens import END, KIND, START, TEXT, Token

T = TypeVar("T")

_KEYWORDS = {"true": True, "false": False, "null": None}

LoopHead = tuple[str | None, str, Expression]  # The names of key and value, and the collection.


# Lists and options


def absent() -> None:
    return None


def empty() -> list[Node]:
    return []


def first(item: T) -> list[T]:
    return [item]


def keep(items: list[T], _separator: Token) -> list[T]:
    return items


def append(items: list[T], item: T, _separator: Token | None = None) -> list[T]:
    items.append(item)
    return items


def append_after_comma(items: list[T], _comma: Token, item: T) -> list[T]:
    return append(items, item)


# Structure


def file(items: list[Item], *last: Item) -> list[Item]:
    return _without_repeats([*items, *last])


def attribute(name: Token, _equals: Token, value: Expression) -> Node:
    return nodes.Attribute(name[START], value.end, name[TEXT], value)


def block(name: Token, labels: list[nodes.Label], body: nodes.Body) -> Node:
    return nodes.Block(name[START], body.end, name[TEXT], labels, body)


def bare_label(name: Token) -> Node:
    return nodes.Label(name[START], name[END], name[TEXT])


def string_label(token: Token) -> Node:
    return nodes.Label(token[START], token[END], token[TEXT][1:-1])


def template_label(opener: Token, parts: list[Node], closer: Token) -> Node:
    value = ""
    for part in parts:
        if not isinstance(part, nodes.Text):
            raise SyntaxFault(
                part.start, "a block label is plain text, with no `${...}` or `%{...}`"
            )
        value += part.value
    return nodes.Label(opener[START], closer[END], value)


def empty_body(opener: Token, closer: Token) -> Node:
    return nodes.Body(opener[START], closer[END], [])


def one_line_body(opener: Token, item: Item, closer: Token) -> Node:
    return nodes.Body(opener[START], closer[END], [item])


def body(opener: Token, _newline: Token, items: list[Item], closer: Token) -> Node:
    return nodes.Body(opener[START], closer[END], _without_repeats(items))


def _without_repeats(items: list[Item]) -> list[Item]:
    names = set()
    for item in items:
        if isinstance(item, nodes.Attribute):
            if item.name in names:
                raise SyntaxFault(item.start, f"`{item.name}` is set twice; set it only once")
            names.add(item.name)
    return items


# Operators


def conditional(
    test: Expression, _mark: Token, then: Expression, _colon: Token, otherwise: Expression
) -> Node:
    return nodes.Conditional(test.start, otherwise.end, test, then, otherwise)


def operation(left: Expression, operator: Token, right: Expression) -> Node:
    return nodes.Operation(left.start, right.end, [left, right], [operator[TEXT]])


def longer_operation(chain: nodes.Operation, operator: Token, right: Expression) -> Node:
    chain.operators.append(operator[TEXT])
    chain.operands.append(right)
    chain.end = right.end
    return chain


def unary(operator: Token, operand: Expression) -> Node:
    return nodes.Unary(operator[START], operand.end, operator[TEXT], operand)


# Traversals


def traversal(base: Expression, step: Step) -> Node:
    return nodes.Traversal(base.start, step.end, base, [step])


def longer_traversal(chain: nodes.Traversal, step: Step) -> Node:
    if isinstance(step, nodes.Splat) and step.legacy:
        for earlier in reversed(chain.steps):
            if not isinstance(earlier, nodes.GetAttr) and not earlier.legacy:
                break
            if isinstance(earlier, nodes.Splat):
                raise SyntaxFault(step.start, "one `.*` cannot follow another; use `[*]`")
    chain.steps.append(step)
    chain.end = step.end
    return chain


def get_attr(dot: Token, name: Token) -> Node:
    return nodes.GetAttr(dot[START], name[END], name[TEXT])


def legacy_index(dot: Token, key: Token) -> Node:
    if "." in key[TEXT]:
        raise SyntaxFault(dot[START], "indexes cannot be chained with dots; write them as `[0][1]`")
    return nodes.Index(dot[START], key[END], number(key), legacy=True)


def index(opener: Token, key: Expression, closer: Token) -> Node:
    return nodes.Index(opener[START], closer[END], key, legacy=False)


def splat(*tokens: Token) -> Node:
    return nodes.Splat(tokens[0][START], tokens[-1][END], legacy=tokens[0][KIND] == ".")


# Values


def number(token: Token) -> Expression:
    _, source, start, end = token
    if not source.isdigit():
        check_number(source, start)
    return nodes.Number(start, end, source)


def variable(token: Token) -> Node:
    _, name, start, end = token
    if name in _KEYWORDS:
        return nodes.Keyword(start, end, _KEYWORDS[name])
    return nodes.Variable(start, end, name)


def parentheses(opener: Token, inner: Expression, closer: Token) -> Node:
    return nodes.Parentheses(opener[START], closer[END], inner)


def namespaced(prefix: Token, _colons: Token, name: Token) -> Token:
    return "NAME", f"{prefix[TEXT]}::{name[TEXT]}", prefix[START], name[END]


def call(name: Token, _opener: Token, arguments: list[Expression], *rest: Token) -> Node:
    return nodes.Call(name[START], rest[-1][END], name[TEXT], arguments, rest[0][KIND] == "...")


def tuple_value(opener: Token, items: list[Expression], closer: Token) -> Node:
    return nodes.Tuple(opener[START], closer[END], items)


def object_value(opener: Token, items: list[nodes.ObjectItem], closer: Token) -> Node:
    return nodes.Object(opener[START], closer[END], items)


def pair(key: Expression, _separator: Token, value: Expression) -> Node:
    if isinstance(key, nodes.Variable):
        key = nodes.BareKey(key.start, key.end, key.name)
    elif isinstance(key, nodes.Keyword):
        name = next(name for name, meaning in _KEYWORDS.items() if meaning is key.value)
        key = nodes.BareKey(key.start, key.end, name)
    return nodes.ObjectItem(key.start, value.end, key, value)


# For expressions


def loop(_for: Token, value: Token, _in: Token, collection: Expression) -> LoopHead:
    return None, value[TEXT], collection


def keyed_loop(
    _for: Token, key: Token, _comma: Token, value: Token, _in: Token, collection: Expression
) -> LoopHead:
    return key[TEXT], value[TEXT], collection


def condition(_if: Token, test: Expression) -> Expression:
    return test


def tuple_for(
    opener: Token,
    head: LoopHead,
    _colon: Token,
    value: Expression,
    test: Expression | None,
    closer: Token,
) -> Node:
    return nodes.For(opener[START], closer[END], *head, None, value, test, grouping=False)


def object_for(
    opener: Token,
    head: LoopHead,
    _colon: Token,
    key: Expression,
    _arrow: Token,
    value: Expression,
    dots: Token | None,
    test: Expression | None,
    closer: Token,
) -> Node:
    return nodes.For(opener[START], closer[END], *head, key, value, test, dots is not None)


# Templates


def string(token: Token) -> Node:
    _, source, start, end = token
    parts: list[Node] = [nodes.Text(start + 1, end - 1, source[1:-1])] if end - start > 2 else []
    return nodes.Template(start, end, parts, False)


def template(opener: Token, parts: list[Node], closer: Token) -> Node:
    return nodes.Template(opener[START], closer[END], parts, opener[KIND] == "HEREDOC")


def quoted_text(token: Token) -> Node:
    return nodes.Text(token[START], token[END], decode_quoted(token[TEXT], token[START]))


def heredoc_text(token: Token) -> Node:
    return nodes.Text(token[START], token[END], decode_heredoc(token[TEXT]))


def interpolation(opener: Token, value: Expression, closer: Token) -> Node:
    return nodes.Interpolation(opener[START], closer[END], value)


def if_directive(
    opener: Token,
    _if: Token,
    test: Expression,
    _end: Token,
    then: list[Node],
    _directive: Token,
    otherwise: list[Node],
    _endif: Token,
    closer: Token,
) -> Node:
    return nodes.IfDirective(opener[START], closer[END], test, then, otherwise)


def else_parts(_else: Token, _end: Token, parts: list[Node], _directive: Token) -> list[Node]:
    return parts


def for_directive(
    opener: Token, head: LoopHead, _end: Token, parts: list[Node], *rest: Token
) -> Node:
    return nodes.ForDirective(opener[START], rest[-1][END], *head, parts)
