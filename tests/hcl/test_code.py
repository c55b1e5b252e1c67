import pytest

from tf_migrate.hcl.edit import code
from tf_migrate.hcl.edit.code import Code, Form
from tf_migrate.hcl.edit.edits import Editor
from tf_migrate.hcl.edit.loops import LoopVariables
from tf_migrate.hcl.syntax.parser import parse


def quoted(source):
    document = parse(f"a = {source}\n")
    return Editor(document).quote(document.body.items[0].value)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a.b[0]", "(a.b).0"),
        ("x==null?1:f(y)", "(x == null) ? 1 : f( /* why */ y,)"),
        ("a.*.b", "a[*].b"),
        ("{ a = 1 }", '{ "a" : 1.0 }'),
    ],
)
def test_spelling_is_kept_and_not_compared(one, other):
    assert quoted(one) == quoted(other)
    assert (quoted(one).text, quoted(other).text) == (one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1", "true"),
        ("1", '"1"'),
        ("a[*].b[0]", "a.*.b[0]"),
        ("a[*].b", "(a[*]).b"),
        ("a - b + c", "a + b - c"),
        ("f(a)", "f(a...)"),
        ('"a${b}"', '"b${b}"'),
        ("[for a in b : c]", "[for c in b : c]"),
    ],
)
def test_other_meanings_differ(one, other):
    assert quoted(one) != quoted(other)


def test_built_code_equals_the_source_that_says_the_same():
    size = code.variable("var").attr("size")
    built = code.conditional(code.binary(size, "==", code.string("")), code.NULL, size.splat("a"))
    assert built == quoted('var.size == "" ? null : var.size[*].a')
    match built:
        case Code(Form.CONDITIONAL, _, [test, _, _]):
            assert size in test.walk()
        case _:
            pytest.fail("not a conditional")


@pytest.mark.parametrize("name", ["a", "_a-1", "a-", "-a", "1a", "a.b", "a\n", "\u00e9", "for", ""])
def test_a_key_is_bare_only_where_it_may_be(name):
    assert (code.key(name).text == name) == (name in ("a", "_a-1", "a-"))


def test_text_is_escaped_once():
    value = '\\"\n\r${a}%{b}\\n'
    assert quoted(code.string(value).text).name == value


def test_a_quote_has_the_structure_of_the_edits_inside_it():
    document = parse("a = max(zone.value.nodes, 1)\n")
    editor, call = Editor(document), document.body.items[0].value
    read = call.arguments[0]
    editor.replace_span(read.start, read.steps[0].end, code.variable("spec"))
    assert editor.quote(call) == quoted("max(spec.nodes, 1)")


def test_steps_move_to_another_base_with_their_notes():
    item = code.variable("item")
    steps = item.attr("a").noted("why").index(0).steps_after(item)
    assert code.variable("all").splat_of(steps).text == "all[*].a[0]"
    assert steps.after(code.variable("one")).notes == ["why"]
    assert steps.after(code.variable("one")).without_notes().notes == []
    assert code.call("f", item).steps_after(item) is None


def test_a_loop_shadows_no_variable_and_minds_no_text():
    loop = LoopVariables("item")
    taken = loop.to_list(quoted("all"), code.tuple_of(loop.value, quoted("item.a")))
    free = loop.to_list(quoted("all"), code.tuple_of(loop.value, quoted('"an item"')))
    assert taken.text == "[for item_2 in all : [item_2, item.a]]"
    assert free.text == '[for item in all : [item, "an item"]]'


@pytest.mark.parametrize(
    ("source", "breaks"),
    [
        ("a\n.b[0]", True),
        ("a # why\n.b", True),
        ("a[*]\n.b", True),
        ("a\n[0]", True),
        ("a ?\nb : c", True),
        ("!a ||\nb", True),
        ("a[\n0\n].b", False),
        ("f(a\n.b).c", False),
        ("(a +\nb) * c", False),
        ("a ? {\nb = 1\n} : null", False),
    ],
)
def test_a_line_break_gets_parentheses_where_it_would_end_a_value(source, breaks):
    value = quoted(f"f({source})").pieces[1]
    assert (value.assignable() is not value) == breaks
    assert quoted(code.object_of({"b": value}).text).operands[1] == value
