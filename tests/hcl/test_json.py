"""JSON read as native text, and edits to that text carried back."""

import json
from pathlib import Path

import pytest

from tf_migrate.hcl.json.tree import parse_json
from tf_migrate.hcl.syntax.errors import HclSyntaxError
from tf_migrate.terraform.config.json_files import read_json, read_provider_blocks


def read(text, name="main.tf.json"):
    file = read_json(Path(name), text)
    if name == "main.tf.json":
        read_provider_blocks(file, lambda key: {"zone": {"node": {}}})
    return file


def native(data, name="main.tf.json"):
    return " ".join(read(json.dumps(data), name).document.text.split())


def edited(text, *changes):
    file = read(text)
    new = file.document.text
    for old, replacement in changes:
        assert old in new
        new = new.replace(old, replacement) if old else f"{new}\n{replacement}\n"
    (replacement,) = file.origin.write_back(new)
    return replacement.text


@pytest.mark.parametrize(
    "text", ["{}", "[ ]", '{"a" :1 ,"a":[ 1.50 ,1E+400,"\\u00e9\\/" ] }', '{\r\n\t"a": {}\r\n}']
)
def test_a_tree_prints_as_it_was_read(text):
    assert parse_json(text).text == text


@pytest.mark.parametrize(
    ("string", "expression"),
    [
        ("plain", '"plain"'),
        ("${var.a}", "var.a"),
        ('a "b" \\ ${f("c\\n")}\n', r'"a \"b\" \\ ${f("c\n")}\n"'),
        ("$${kept}", '"$${kept}"'),
        ('%{if var.a}"%{endif}', r'"%{if var.a}\"%{endif}"'),
        ("END\n${var.a}", r'"END\n${var.a}"'),
    ],
)
def test_a_string_is_a_template_in_both_directions(string, expression):
    assert read(json.dumps({"locals": {"a": string}})).document.text.split("\n")[-3] == (
        f"  a = {expression}"
    )
    after = edited('{"locals": {"a": 1}}', ("a = 1", f"a = {expression}"))
    assert json.loads(after) == {"locals": {"a": string}}


def test_some_strings_are_expressions_and_some_are_literal():
    variable = {"type": "list(string)", "default": ["${a}"]}
    assert native({"variable": {"v": variable}}) == (
        'variable "v" { type = list(string) default = ["$${a}"] }'
    )
    call = {"depends_on": ["a.b"], "providers": {"p.x": "p.y"}}
    assert native({"module": {"m": call}}) == (
        'module "m" { depends_on = [a.b] providers = { p.x = p.y } }'
    )
    assert native({"a": "${b}"}, "x.tfvars.json") == 'a = "$${b}"'


def test_blocks_may_stand_in_arrays_at_any_level():
    text = native([{"resource": [{"t": [{"a": [{"zone": [{}, {"node": {}}]}]}]}]}, {"moved": None}])
    assert text == 'resource "t" "a" { zone { } zone { node { } } }'


def test_an_unknown_block_is_read_as_one_if_it_binds_names():
    rule = {"dynamic": {"port": {"for_each": "${var.a}", "iterator": "p", "content": {}}}}
    assert native({"resource": {"t": {"a": {"rule": rule, "tags": {"dynamic": "x"}}}}}) == (
        'resource "t" "a" { rule { dynamic "port" { for_each = var.a iterator = p content { } } }'
        ' tags = { dynamic = "x" } }'
    )


def test_places_are_those_in_the_json():
    file = read('{\n "output": {\n  "o": {\n   "value": ["x", "${a.b}"]}}}')
    (block,) = file.document.body.items
    place = file.locate(block.body.items[0].value.items[1])
    assert (place.line, place.column, place.end_column) == (4, 19, 27)
    assert file.locate(block).line == 3


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{"a": 1,\n}', 2, "expected a key"),
        ('{"a": 1}\n{}', 2, "more text"),
        ('{"a":\n "b', 2, "not closed"),
        ("", 1, "expected a JSON value"),
        ("\n3", 2, "expected a JSON object"),
        ('{"locals":\n{"a": "${1 +}"}}', 2, "in this string"),
        ('{"locals":\n{"a": "${a"}}', 2, "in this string"),
        ("[" * 300, 1, "nest deeper"),
    ],
)
def test_a_fault_has_its_line_and_cause(text, line, cause):
    with pytest.raises(HclSyntaxError) as raised:
        read(text)
    assert raised.value.line == line and cause in raised.value.cause


def test_untouched_members_keep_their_bytes():
    text = '\ufeff{"locals" : {"z":1.50, "a" :  "\\u00e9", "b":[ 1e3 , "${ x.y }" ]}}\r\n'
    assert edited(text, ("1e3", "2")) == text.replace("1e3", "2")


def test_new_values_are_laid_out_as_the_file_is():
    text = '{\r\n\t"locals": {\r\n\t\t"a": 1,\r\n\t\t"z": 2\r\n\t}\r\n}'
    assert edited(text, ("a = 1", "b = [{ c = 1.0 }]")) == (
        '{\r\n\t"locals": {\r\n\t\t"b": [\r\n\t\t\t{\r\n\t\t\t\t"c": 1.0\r\n\t\t\t}\r\n\t\t],\r\n'
        '\t\t"z": 2\r\n\t}\r\n}'
    )
    assert edited('{"locals":{"a":1}}', ("= 1", "= { b = [1, 2] }")) == (
        '{"locals":{"a":{"b":[1,2]}}}'
    )


def test_a_computed_value_goes_on_one_line_and_its_comments_to_the_body():
    loop = "[\n for x in y : {\n # why\n p  = x\n q = [\n 1,\n ]\n }\n ]"
    assert json.loads(edited('{"locals": {"//": "first", "a": 1}}', ("= 1", f"= {loop}"))) == {
        "locals": {"//": ["first", "why"], "a": "${[for x in y : { p = x, q = [1] }]}"}
    }


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"t": {"a": { "x":1 }}}', '{"u": {"a": { "x":1 }}}'),
        ('{"t": {"a": {}, "b": {}}}', '{"u": {"a": {}}, "t": {"b": {}}}'),
        ('{"t": {"a": {}}, "u": {"b": {}}}', '{"u": {"b": {}, "a": {}}}'),
        ('[{"t": [{"a": [{}]}]}]', '[{"u": [{"a": [{}]}]}]'),
    ],
)
def test_a_block_moves_to_its_new_labels(before, after):
    assert edited(f'{{"resource": {before}}}', ('"t" "a"', '"u" "a"')) == f'{{"resource": {after}}}'


def test_new_blocks_join_those_that_are_there():
    text = '{"moved": {"from": "a.a", "to": "a.b"}, "locals": {"a": 1}}'
    added = "moved {\n from = b.a\n to = b.b\n}\nlocals {\n b = 2\n}"
    assert edited(text, ("", added)) == (
        '{"moved": [{"from": "a.a", "to": "a.b"}, {"from": "b.a", "to": "b.b"}],'
        ' "locals": {"a": 1, "b": 2}}'
    )


def test_static_and_dynamic_blocks_keep_their_order():
    text = '{"resource": {"t": {"a": {"zone": [{"n": 1}, {"n": 2}, {"n": 3}]}}}}'
    dynamic = 'dynamic "zone" {\n for_each = range(2)\n content {\n n = 2\n }\n }'
    after = json.loads(edited(text, ("zone {\n    n = 2\n  }", dynamic)))
    assert after["resource"]["t"]["a"] == {
        "dynamic": {
            "zone": [
                {"for_each": [1], "content": {"n": 1}},
                {"for_each": "${range(2)}", "content": {"n": 2}},
                {"for_each": [1], "content": {"n": 3}},
            ]
        }
    }


@pytest.mark.parametrize(
    ("comment", "program"),
    [
        ({"metadata": {"backend": "local", "stackName": "db"}}, "CDKTF"),
        ("DO NOT EDIT. Generated by scripts/render.py.", "scripts/render.py"),
        ("This file was generated by Terramate", "Terramate"),
        ("Autogenerated", "a program"),
    ],
)
def test_a_generated_file_names_its_program(comment, program):
    assert read(json.dumps({"//": comment})).frozen.program == program
    assert read(json.dumps({"//": "Names are generated by the platform team."})).frozen is None
