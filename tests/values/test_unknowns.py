"""Symbols, limits, and what the evaluator refuses to read."""

import pytest
from msgspec.structs import replace

from tf_migrate.hcl.syntax.parser import parse_expression
from tf_migrate.terraform.values.exact.constraints import constrained
from tf_migrate.terraform.values.exact.errors import EvaluationError, LimitExceeded
from tf_migrate.terraform.values.exact.show import shown

from .evaluating import evaluate, frame_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("upper(a.b[0])", "upper( (a.b[0]) )"),
        ("a.b", 'a["b"]'),
        ("[for x in a : x.n if x.on]", "[for y in a : y.n if y.on]"),
        ("!c ? 1 : a", "c ? a : 1"),
        ('"x${1}-${a}"', '"x1-${a}"'),
        ("tostring(tostring(a))", "tostring(a)"),
        ("c ? a : a", "a"),
        ("try({}.absent, a)", "a"),
        ("merge(a, { n = 1 }).n", "1"),
        ("length([a, b])", "2"),
        ("false && a", "false"),
        ("false && [][0]", "false"),
        ('"${a}-x" == null', "false"),
        ("coalesce(1, a)", "1"),
        ("length(distinct([for n in [1, 2, 1] : { n = n, s = upper(a) }]))", "2"),
    ],
)
def test_the_same_operation_on_equal_symbols_is_equal(one, other):
    assert evaluate(one) == evaluate(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a.b", "a.c"),
        ("a - 1", "1 - a"),
        ("tostring(a)", "a"),
        ("try(a.b, 1)", "try(a.b, 2)"),
        ("try({ n = a.b }, 1)", "{ n = a.b }"),
        ("merge({ n = 1 }, a).n", "1"),
        ("length(toset([a, b]))", "2"),
        ("length(distinct([{ n = 1, s = upper(a) }, { n = 1, s = upper(b) }]))", "2"),
        ("[for x in a : [for y in a : x]]", "[for x in a : [for y in a : y]]"),
        ("[1]", "tolist([1])"),
        ("1", "true"),
    ],
)
def test_what_may_differ_is_not_equal(one, other):
    assert evaluate(one) != evaluate(other)


@pytest.mark.parametrize(
    "text",
    [
        "timestamp()",
        "provider::x::y(1)",
        "can(a.b)",
        f'regex("(a+)+b", "{"a" * 60}")',
        "1e99999",
        "a[{}]",
    ],
)
def test_what_cannot_be_sure_is_unknown(text):
    assert not evaluate(text).is_known


def test_an_error_names_the_innermost_expression():
    with pytest.raises(EvaluationError) as failure:
        evaluate('[1, upper({ a = "x" }.b)]')
    assert failure.value.passage.text == '{ a = "x" }.b'


LAUGHS = "a0: &a0 [x, x]\\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\\n" for n in range(40))


@pytest.mark.parametrize(
    "text",
    [
        "setproduct(range(1000), range(1000), range(1000))",
        "[for a in range(1000) : [for b in range(1000) : [for c in [] : c] if false]]",
        'indent(1000000000, "a\\nb")',
        'format("%999999999s", "a")',
        f'jsonencode(yamldecode("{LAUGHS}"))',
        f'yamldecode("{"[" * 300}")',
    ],
    ids=lambda text: text[:12],
)
def test_the_absurd_is_refused_with_its_limit_even_under_try(text):
    with pytest.raises(LimitExceeded, match="the limit of"):
        evaluate(f"try({text}, 1)")


def test_nothing_outside_the_checkout_is_read(tmp_path):
    (tmp_path / "secret").write_text("x")
    (inside := tmp_path / "checkout").mkdir()
    (inside / "link").symlink_to(tmp_path / "secret")
    for text in (
        'file("../secret")',
        'file("link")',
        'fileexists("../secret")',
        'fileset("..", "*")',
    ):
        assert not evaluate(f"try({text}, 1)", inside).is_known


def test_a_missing_file_is_unknown_unless_the_code_allows_for_it(tmp_path):
    assert not evaluate('file("local.yaml")', tmp_path).is_known
    assert evaluate('try(file("local.yaml"), "none")', tmp_path).data == "none"


def test_a_file_is_decoded_once(tmp_path):
    (tmp_path / "a.yaml").write_text("a: [1]")
    first, second = (evaluate('yamldecode(file("a.yaml"))', tmp_path) for _ in range(2))
    assert first is second


@pytest.mark.parametrize(
    ("constraint", "given", "received"),
    [
        (
            "object({ a = optional(number, 1), b = optional(string) })",
            "{ c = 1 }",
            "{ a = 1, b = null }",
        ),
        ("list(object({ a = optional(string, 7.0) }))", "[{ a = null }]", '[{ a = "7" }]'),
        (
            "object({ a = optional(object({ b = optional(bool, true) }), {}) })",
            "{}",
            "{ a = { b = true } }",
        ),
        ("map(string)", "{ a = 0, b = sensitive(1) }", '{ a = "0", b = (sensitive) }'),
        ("set(number)", '["10", 9, 9]', "[9, 10]"),
    ],
)
def test_a_constraint_fills_in_and_converts(constraint, given, received):
    value = constrained(evaluate(given), parse_expression(constraint), frame_of(constraint))
    assert shown(value) == received


@pytest.mark.parametrize(
    "text",
    [
        'lookup({ a = 1 }, sensitive("hunter2"))',
        'yamldecode(sensitive("a: *hunter2"))',
        'templatefile("${sensitive("hunter2")}/x", 1)',
    ],
)
def test_the_error_of_a_function_does_not_quote_a_sensitive_value(text):
    with pytest.raises(EvaluationError, match=r"^`\w+` fails on a sensitive value$"):
        evaluate(text)


@pytest.mark.parametrize(
    ("text", "since_1_12", "before"),
    [
        ("false && {}.a", "false", None),
        ("true || null", "true", None),
        ("try(true || {}.a, 0)", "true", "0"),
        ("true ? 1 : (false && {}.a ? 2 : 3)", "1", "1"),
        ("false && x.a", "false", "false"),
    ],
)
def test_an_error_that_terraform_skips_since_1_12_may_count(text, since_1_12, before):
    def with_answer(may_skip):
        frame = frame_of(text)
        context = replace(frame.context, may_skip_error=lambda: may_skip)
        return shown(replace(frame, context=context).evaluate(parse_expression(text)))

    assert with_answer(True) == since_1_12
    if before:
        assert with_answer(False) == before
    else:
        with pytest.raises(EvaluationError, match="only since Terraform 1.12"):
            with_answer(False)


def test_distinct_unknowns_cannot_be_counted():
    assert not evaluate("length(distinct([a.zone, a.zone]))").is_known
