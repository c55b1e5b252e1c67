import gc
import pickle

import pytest

from tf_migrate.hcl.syntax.errors import HclSyntaxError
from tf_migrate.hcl.syntax.parser import parse, parse_expression

from .invariants import check_document, shape
from .samples import INVALID, VALID

A, B, C = (("Variable", name) for name in "abc")
ZERO = ("Number", "0")


@pytest.mark.parametrize("text", VALID)
def test_valid_text_is_covered_by_its_tree(text):
    check_document(parse(text))


@pytest.mark.parametrize(("text", "line", "column", "cause"), INVALID)
def test_invalid_text_is_refused_with_place_and_cause(text, line, column, cause):
    with pytest.raises(HclSyntaxError) as raised:
        parse(text)
    error = raised.value
    assert cause in error.cause
    assert (error.line, error.column) == (line, column)
    assert error.source_line == text.removeprefix("\ufeff").split("\n")[line - 1].removesuffix("\r")
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("9007199254740993", ("Number", "9007199254740993")),
        ("null", ("Keyword", None)),
        ("a-b", ("Variable", "a-b")),
        ("a - b + c", ("Operation", [A, B, C], ["-", "+"])),
        ("a + b * c", ("Operation", [A, ("Operation", [B, C], ["*"])], ["+"])),
        ("a && b || c", ("Operation", [("Operation", [A, B], ["&&"]), C], ["||"])),
        ("a == b < c", ("Operation", [A, ("Operation", [B, C], ["<"])], ["=="])),
        ("-a.b", ("Unary", "-", ("Traversal", A, [("GetAttr", "b")]))),
        ("!a == b", ("Operation", [("Unary", "!", A), B], ["=="])),
        ("a ? b : c ? a : b", ("Conditional", A, B, ("Conditional", C, A, B))),
        ("a\n?\nb : (c)", ("Conditional", A, B, ("Parentheses", C))),
        ("a.*.0", ("Traversal", A, [("Splat", True), ("Index", ZERO, True)])),
        ("a[*][0]", ("Traversal", A, [("Splat", False), ("Index", ZERO, False)])),
        ("p :: q::f(a, b...)", ("Call", "p::q::f", [A, B], True)),
        ("f(a,)", ("Call", "f", [A], False)),
        ("{ a = b }", ("Object", [("ObjectItem", ("BareKey", "a"), B)])),
        ("{ true : b }", ("Object", [("ObjectItem", ("BareKey", "true"), B)])),
        ("{ (a) = b }", ("Object", [("ObjectItem", ("Parentheses", A), B)])),
        ("[for v in a : b]", ("For", None, "v", A, None, B, None, False)),
        ("{ for k, v in a : b => c... if a }", ("For", "k", "v", A, B, C, A, True)),
        ('""', ("Template", [], False)),
        (r'"\\n\u00e9\"$${a}%%{"', ("Template", [("Text", '\\n\u00e9"${a}%{')], False)),
        (r'"\u0024${a}"', ("Template", [("Text", "$"), ("Interpolation", A)], False)),
        ("<<-T\n  \\n$${\n  T", ("Template", [("Text", "  \\n${\n")], True)),
        (
            '"%{if a}x%{else}y%{endif}"',
            ("Template", [("IfDirective", A, [("Text", "x")], [("Text", "y")])], False),
        ),
        (
            '"%{for k, v in a}${b}%{endfor}"',
            ("Template", [("ForDirective", "k", "v", A, [("Interpolation", B)])], False),
        ),
    ],
)
def test_expression_shape(source, expected):
    assert shape(parse_expression(source)) == expected


@pytest.mark.parametrize("source", ["", "a b", "a = 1", "a,", "# only", "a +", "<<T"])
def test_not_one_expression(source):
    with pytest.raises(HclSyntaxError):
        parse_expression(source)


def test_spans_and_positions():
    document = parse('\ufeffzone "e\\u0075" west { # one\r\n  n = <<T\r\nx\r\n T\r\n}\r\n')
    (block,) = document.body.blocks("zone")
    assert [(label.value, document.source(label)) for label in block.labels] == [
        ("eu", '"e\\u0075"'),
        ("west", "west"),
    ]
    attribute = block.body.attribute("n")
    assert document.source(attribute) == "n = <<T\r\nx\r\n T"
    assert [document.position(node.start) for node in (block, attribute)] == [(1, 1), (2, 3)]
    assert [comment.text for comment in document.comments] == ["# one"]


@pytest.mark.parametrize(
    ("text", "comment"), [("# a\r\n", "# a"), ("// a\r\r\n", "// a\r"), ("# a\r", "# a\r")]
)
def test_a_comment_leaves_out_only_its_line_ending(text, comment):
    assert [each.text for each in parse(text).comments] == [comment]


def test_an_error_can_cross_processes():
    error = pickle.loads(pickle.dumps(HclSyntaxError(2, 5, "why", "n = @")))
    assert (str(error), error.source_line) == ("2:5: why", "n = @")
