import pytest

from tf_migrate.hcl.edit import code
from tf_migrate.hcl.edit.edits import Editor
from tf_migrate.hcl.syntax.nodes import Variable
from tf_migrate.hcl.syntax.parser import parse

from .formatting import format_text

LONG = "x" * 100


def edited(text, new="X"):
    """With `new` in the place of each NEW, and each X in it grown into a long name."""
    document = parse(text)
    editor = Editor(document)
    for node in document.body.walk():
        if isinstance(node, Variable) and node.name == "NEW":
            editor.replace(node, code.join(new.replace("X", LONG)))
    result = editor.result()
    assert format_text(result) == result
    parse(result)
    return result.replace(LONG, "LONG")


@pytest.mark.parametrize(
    ("new", "after"),
    [
        ("try(X.some.attribute, null)", "try(\n  LONG.some.attribute,\n  null\n)"),
        ("toset([X, X])", "toset([\n  LONG,\n  LONG,\n])"),
        ("{ b = X, c = X }", "{\n  b = LONG\n  c = LONG\n}"),
        ("[merge(X, { b = X })]", "[merge(LONG, {\n  b = LONG\n})]"),
        ("X ? X : null", "(\n  LONG\n  ? LONG\n  : null\n)"),
        ("X + X", "(\n  LONG\n  + LONG\n)"),
        ("X[f(X)].b", "LONG[\n  f(LONG)\n].b"),
        ("[for b in X : b if X]", "[\n  for b in LONG : b\n  if LONG\n]"),
        ("c ? null : { for k in X : k => 1 }", "c ? null : {\n  for k in LONG : k => 1\n}"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_new_code_that_is_too_long_is_broken(new, after, ending):
    assert edited(f"a = NEW{ending}", new) == f"a = {after}\n".replace("\n", ending)


@pytest.mark.parametrize("new", ["X.X", '"${f(X)}/${X}"'])
def test_a_reference_and_a_string_are_never_broken(new):
    assert edited("a = NEW\n", new) == f"a = {new}\n".replace("X", "LONG")


@pytest.mark.parametrize(
    "text",
    [
        "a = try(NEW.some.attribute, null)\n",
        "a = NEW ? NEW : null\n",
        "a = (\n  NEW == NEW\n)\n",
        'a = "5% of ${NEW}/${NEW}"\n',
        "a = { b = NEW, c = NEW }\n",
        "a = NEW # and a comment that goes on well beyond the limit\n",
        'output "some_name" { value = NEW }\n',
        "a = <<-EOT\n  ${f(NEW, NEW)}\n  EOT\n",
    ],
)
def test_the_authors_line_keeps_its_shape(text):
    assert edited(text, "f(X)") == text.replace("NEW", "f(LONG)")


def test_the_authors_expression_keeps_its_shape_where_it_is_moved():
    value = f"{'y' * 70} ? item.value.{'z' * 70} : 0"
    document, moved = parse(f"a = {value}\n"), value.replace(".value", "")
    editor, (item,) = Editor(document), document.body.items
    editor.replace(item, code.lines("b {", f"a = {moved}", f"c = max({moved}, 1)", "}"))
    assert editor.result() == f"b {{\n  a = {moved}\n  c = max(\n    {moved},\n    1\n  )\n}}\n"


def test_new_lines_are_realigned_after_a_break_beside_unformatted_ones():
    document = parse("z {\n  odd=1\n  a = 1\n}\n")
    editor, value = Editor(document), document.body.items[0].body.items[1].value
    editor.replace(value, code.lines("{", f"long_name = {LONG} ? {LONG} : 0", "b = 1", "}"))
    assert "\n    b = 1\n" in editor.result() and "\n  odd=1\n" in editor.result()
