import pytest

from tf_migrate.hcl.edit import code
from tf_migrate.hcl.edit.edits import Editor
from tf_migrate.hcl.syntax.nodes import Variable
from tf_migrate.hcl.syntax.parser import parse

from .formatting import format_text


def edited(text, width=100):
    """With each X grown into a name of that width, which the result shows as LONG."""
    document, name = parse(text), "x" * width
    editor = Editor(document)
    for node in document.body.walk():
        if isinstance(node, Variable) and node.name == "X":
            editor.replace(node, code.variable(name))
    result = editor.result()
    assert format_text(result) == result
    parse(result)
    return result.replace(name, "LONG")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a = try(X.some.attribute, null)", "a = try(\n  LONG.some.attribute,\n  null\n)"),
        ("a = toset([X, X])", "a = toset([\n  LONG,\n  LONG,\n])"),
        ("a = { b = X, c = X }", "a = {\n  b = LONG\n  c = LONG\n}"),
        ("a = X ? X : null", "a = (\n  LONG\n  ? LONG\n  : null\n)"),
        ("a = X + X", "a = (\n  LONG\n  + LONG\n)"),
        ("a_long_name_for_a_value = X.b", "a_long_name_for_a_value = (\n  LONG.b\n)"),
        ("a = [for b in X : b if X]", "a = [\n  for b in LONG : b\n  if LONG\n]"),
        (
            "a = c ? null : { for k in X : k => 1 }",
            "a = c ? null : {\n  for k in LONG : k => 1\n}",
        ),
        (
            "a = [\n  for b in [X, X] : f([\n    for c in b : c\n  ])\n]",
            "a = [\n  for b in [\n    LONG,\n    LONG,\n    ] : f([\n      for c in b : c\n  ])\n]",
        ),
        ('a = "5% of ${X}/${X}"', 'a = format(\n  "5%% of %s/%s",\n  LONG,\n  LONG\n)'),
        ("a = X # TODO: ask what this is about", "# TODO: ask what this is about\na = LONG"),
        ("a = X # is what this comment is about", "# is what this comment is about\na = LONG"),
        (
            "ignore_changes = [\n  X, # scaled by Atlas itself\n]",
            "ignore_changes = [\n  # scaled by Atlas itself\n  LONG,\n]",
        ),
        ('output "some_name" { value = X }', 'output "some_name" {\n  value = LONG\n}'),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_line_that_grows_too_long_is_broken(before, after, ending):
    assert edited((before + "\n").replace("\n", ending)) == (after + "\n").replace("\n", ending)


@pytest.mark.parametrize(
    "text",
    [
        "a = f(X)\n",
        "a = X #tfsec:ignore:a-rule-that-is-read-only-on-this-line\n",
        "a = X # public on purpose, so checkov:skip=A_RULE\n",
        "# tflint-ignore: a_rule\na = X # and a comment that would come between them\n",
        "a = X /* and a comment that goes on well beyond the limit */\n",
        "a = f(\n  1,\nX) # and a comment that is about the whole call\n",
        "to = X.module.some_other_module.some_type.some_name\n",
        "a = <<-EOT\n  ${f(X, X)}\n  EOT\n",
        'a = "${X} %{if b}c%{endif} ${X}"\n',
    ],
)
def test_what_fits_or_cannot_be_broken_stays_on_its_line(text):
    assert edited(text) == text.replace("X", "LONG")


def test_a_comment_that_goes_on_below_is_not_torn_apart():
    before = "a = X # the first half of a long comment,\n      # and the second\n"
    document, name = parse(before), "x" * 100
    editor = Editor(document)
    editor.replace(document.body.items[0].value, code.variable(name))
    assert editor.result() == before.replace("X", name)


def test_a_long_line_that_does_not_grow_is_its_authors():
    untouched = f"b = f({'y' * 70}, {'z' * 70})\n"
    shortened = f"a = f(X, {'y' * 70}, {'z' * 70})\n"
    assert edited(shortened + untouched, 1).count("\n") == 2


def test_a_long_line_that_is_indented_further_is_broken():
    document = parse(f"a = f({'y' * 70}, {'z' * 70})\n")
    editor, (item,) = Editor(document), document.body.items
    editor.replace(item, code.lines("b {", document.source(item), "}"))
    assert editor.result().startswith("b {\n  a = f(\n")
