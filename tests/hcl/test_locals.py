from pathlib import Path

import pytest

from tf_migrate.hcl.edit import code
from tf_migrate.hcl.edit.edits import Editor
from tf_migrate.hcl.syntax.nodes import Call
from tf_migrate.hcl.syntax.parser import parse
from tf_migrate.terraform.blocks.locals import define_locals
from tf_migrate.terraform.config.declarations import Declarations
from tf_migrate.terraform.config.module import Module, SourceFile

VARIABLES = 'variable "a" {}\n\nlocals {\n  taken = 1\n}\n'


def named(text, name="main.tf", **options):
    """With the argument of each `ask(value)` or `taken(value)` asking for that name."""
    file = SourceFile(Path(name), parse(text))
    module = Module(Path(), [file, SourceFile(Path("variables.tf"), parse(VARIABLES))])
    editor = Editor(file.document)
    for node in reversed(list(file.document.body.walk())):
        if isinstance(node, Call) and node.name in ("ask", "taken"):
            request = code.named(editor.quote(node.arguments[0]), node.name, **options)
            editor.replace(node, request)
    define_locals({file: editor}, [Declarations(module)])
    return editor.result()


def test_the_local_stands_above_the_block_and_its_comment():
    text = '# Ours.\noutput "o" {\n  value = [ask(var.a + 1), try(ask(var.a + 1), 0)]\n}\n'
    assert named(text, why="One more.") == (
        "locals {\n  # One more.\n  ask = var.a + 1\n}\n\n"
        '# Ours.\noutput "o" {\n  value = [local.ask, try(local.ask, 0)]\n}\n'
    )


def test_it_joins_a_locals_block_under_a_free_name():
    assert named("locals {\n  b = taken(ask(var.a) + 1)\n}\n") == (
        "locals {\n  ask     = var.a\n  taken_2 = local.ask + 1\n\n  b = local.taken_2\n}\n"
    )


def test_it_stands_above_the_paragraph_that_needs_it():
    text = "locals {\n  a = 1\n\n  # Sizes.\n  max = 2\n  b   = ask(var.a)\n  c   = 3\n}\n"
    assert named(text) == text.replace("ask(var.a)", "local.ask").replace(
        "  # Sizes.", "  ask = var.a\n\n  # Sizes."
    )


@pytest.mark.parametrize(
    "body",
    [
        "for_each = var.a\n  b        = ask(each.key)",
        "count = 1\n  b     = ask(count.index)",
        "count = 0\n  b     = ask(var.a.b)",
        "b = [for x_y in var.a : ask(x.b)]",
        "b = [for var in var.a : ask(var.b == 1)]",
        "b = [for item in var.a : ask(var.a.b)]",
        "b = try(ask(var.a.b), 1)",
        "b = var.a == null ? 1 : ask(var.a.b)",
        "lifecycle {\n    postcondition {\n      condition = ask(self.b)\n    }\n  }",
    ],
)
def test_a_value_that_needs_its_surroundings_stays(body):
    assert "local" not in named(f'resource "x_y" "z" {{\n  {body}\n}}\n')


def test_a_value_that_cannot_fail_leaves_any_block():
    result = named('resource "x_y" "z" {\n  count = 0\n  b     = ask(var.a == "b")\n}\n')
    assert result.startswith('locals {\n  ask = var.a == "b"\n}\n')


def test_an_override_file_cannot_define_a_local():
    assert "local" not in named('output "o" {\n  value = ask(var.a)\n}\n', "override.tf")


def test_a_value_may_ask_only_if_it_is_repeated():
    once, twice = (f'output "o" {{\n  value = [{"ask(var.a), " * n}]\n}}\n' for n in (1, 2))
    assert "local" not in named(once, only_if_repeated=True)
    assert named(twice, only_if_repeated=True).count("local.ask") == 2


def test_a_value_of_several_lines_does_not_stay_in_a_heredoc():
    text = 'output "o" {\n  value = <<-EOT\n    ${ask([\nvar.a])}\n  EOT\n}\n'
    assert "    ${local.ask}\n" in named(text, only_if_repeated=True)


def test_a_value_that_leaves_its_parentheses_gets_new_ones():
    assert named("locals {\n  b = ask(var.a\n  .size)\n}\n") == (
        "locals {\n  ask = (\n    var.a\n    .size\n  )\n\n  b = local.ask\n}\n"
    )
