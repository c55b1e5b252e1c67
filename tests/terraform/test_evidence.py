"""What the evaluator knows about a value."""

from pathlib import Path

import pytest

from tf_migrate.hcl.syntax.parser import parse
from tf_migrate.terraform.config.declarations import declare
from tf_migrate.terraform.config.module import Module, SourceFile
from tf_migrate.terraform.config.scope import local_value
from tf_migrate.terraform.values.evaluate import Evaluator

ROOT = 'provider "any" {}\n'


def known(expression, text="", *, tfvars=(), override="", **module):
    texts = {"main.tf": f"{text}\nlocals {{\nasked = {expression}\n}}", "override.tf": override}
    files = [SourceFile(Path(name), parse(source)) for name, source in texts.items()]
    values = [SourceFile(Path("given.tfvars"), parse(source)) for source in tfvars]
    module.setdefault("has_unseen_callers", ROOT not in text)
    (declared,) = declare([Module(Path("."), files, tfvars=values, **module)])
    return Evaluator().known(*local_value(declared, "asked"))


def variable(constraint, default=None):
    rest = f"default = {default}\n" if default else ""
    return f'variable "v" {{\ntype = {constraint}\n{rest}}}\n'


@pytest.mark.parametrize("spelling", ["2", "02", "2.0", "2e0", "20E-1", '"+2"', '"2."', '"${2}"'])
def test_numbers_convert_as_in_terraform(spelling):
    assert known(spelling).integer == 2


@pytest.mark.parametrize(
    "spelling, truth",
    [('"1"', True), ('"true"', True), ('"0"', False), ("null", False), ('"yes"', None)],
)
def test_text_converts_to_bool_as_in_terraform(spelling, truth):
    assert known(spelling).truth is truth


@pytest.mark.parametrize("expression", ["1e400", "1" * 50, "1 / 0", "timestamp()"])
def test_what_is_not_worked_out_is_not_a_constant(expression):
    assert known(expression).open


def test_a_type_converts_what_it_is_given():
    assert known("var.v", variable("string", "7.0")).seen == {"7"}
    assert known("var.v", variable("number", '"0"')).seen == {0}
    assert known("var.v", variable("bool", '"1"')).seen == {True}


def test_an_object_type_drops_what_it_does_not_name():
    value = known("var.v[0]", variable("list(object({ a = number }))", "[{ a = 1, b = 2 }]"))
    assert list(value.members) == ["a"]


def test_an_optional_default_replaces_null():
    typed = variable("object({ n = optional(number, 1) })", "{ n = null }")
    assert not known("var.v.n", typed).may_be_null
    assert known("var.v.n", typed.replace(", 1)", ")")).may_be_null


def test_merge_keeps_the_names_of_all_its_parts():
    merged = known("merge({ a = 1 }, { b = 2 })")
    assert {name: value.integer for name, value in merged.members.items()} == {"a": 1, "b": 2}


def test_a_computed_key_may_replace_any_member():
    assert known("{ a = 1, (var.k) = 2 }.a").seen == {1, 2}


def test_an_override_replaces_a_local():
    assert known("local.n", "locals { n = 1 }", override="locals { n = 3 }").integer == 3


def test_evidence_is_complete_only_where_every_source_is_seen():
    count, files = variable("number", "1"), ["v = 2", "v = 6"]
    shown = known("var.v + 1", ROOT + count, tfvars=files)
    assert (shown.seen, shown.is_complete) == ({2, 3, 7}, True)
    assert not known("var.v", ROOT + count).is_complete
    assert not known("var.v", count, tfvars=files).is_complete
    assert not known("var.v", ROOT + count, tfvars=[*files, "v = unknown"]).is_complete
    assert not known("var.v", ROOT + count, tfvars=files, unknown_tfvars=[Path("x")]).is_complete


def test_locals_that_name_the_one_before_twice_do_not_double_the_work():
    steps = [f"l{n + 1} = {{ a = local.l{n}, b = [local.l{n}] }}" for n in range(200)]
    text = "\n".join(["locals {", "l0 = 4", *steps, "}"])
    assert known("local.l200" + ".a.b[0]" * 100, text).integer == 4


def test_a_long_chain_of_conditionals_needs_no_stack():
    steps = [f"l{n + 1} = var.on ? local.l{n} : {{ n = 2 }}" for n in range(5000)]
    text = "\n".join(["locals {", "l0 = { n = 1 }", *steps, "}"])
    assert known("local.l5000.n", text).seen == {1, 2}


@pytest.mark.parametrize(
    "route",
    [
        "4 / 2",
        'tonumber(split("/", "prod/2")[1])',
        'yamldecode("a: 2").a',
        "merge([{ n = 1 }, { n = 2 }]...).n",
        "one([for row in [{ on = true, n = 2 }, { on = false, n = 3 }] : row.n if row.on])",
        "length(setproduct([1], [2, 3]))",
    ],
)
def test_any_pure_route_gives_the_value(route):
    assert known(route).integer == 2


def test_a_decoded_file_is_complete_but_may_be_edited(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("db.yaml").write_text("- size: 0\n- size:\n")
    sizes = known('yamldecode(file("${path.module}/db.yaml"))', top=tmp_path).each().member("size")
    assert (sizes.seen, sizes.is_complete, sizes.open, sizes.opaque) == (
        {0, None},
        True,
        True,
        False,
    )


def test_values_of_different_environments_are_not_mixed():
    text = ROOT + variable("number") + 'variable "w" {}'
    files = ["v = 5\nw = 3", "v = 3\nw = 1"]
    assert known("var.v - var.w", text, tfvars=files, has_unseen_callers=False).seen == {2}


def test_a_function_reaches_the_branches_that_are_not_taken():
    names = known('upper({ dev = "a", prod = "b-1" }[terraform.workspace])')
    assert (names.seen, names.opaque) == ({"A", "B-1"}, False)


@pytest.mark.parametrize(
    "expression, text, is_opaque",
    [
        ("data.x.y.z", "", True),
        ("true ? 1 : data.x.y.z", "", True),
        ('lookup(data.x.y.z, "a", 1)', "", True),
        ("[for each in data.x.y.z : each.n][0]", "", True),
        ("[for k, v in { for n in data.x.y.z : n => 1 } : k][0]", "", True),
        ('split(".", var.v)[0]', variable("string"), True),
        ('split(".", var.v)[0]', variable("string", '"7.0.1"'), False),
        ("var.v.n", variable("object({ n = number })"), False),
        ('lookup(var.v, "a", 1)', variable("map(number)"), False),
        ("{ a = 1, b = data.x.y.z }.a", "", False),
    ],
)
def test_what_is_computed_differs_from_what_is_typed(expression, text, is_opaque):
    assert known(expression, text).opaque == is_opaque


@pytest.mark.parametrize(
    "expression", ['lookup(var.v, "a", 0)', "coalesce(var.v.a, 0)", "var.on ? var.v.a : 0"]
)
def test_a_zero_beside_text_becomes_text(expression):
    assert known(expression, variable("map(string)")).seen == {"0"}


def test_a_filter_may_leave_nothing():
    text, files = ROOT + variable("bool"), ["v = false"]
    kept = known("[for n in [1, 2] : n if var.v]", text, tfvars=files, has_unseen_callers=False)
    assert 0 in kept.lengths
    assert not known("[for n in [1, 2] : n if data.x.y.z]").is_complete


@pytest.mark.parametrize(
    "read, condition, seen",
    [
        ("var.v", 'contains(["6", "7.0"], var.v)', {"6", "7.0"}),
        ("var.v", "contains(local.allowed, var.v)", {"8"}),
        ("var.v", 'var.v == "" || var.v == "7"', {"", "7"}),
        ("var.v", 'var.v != "" && !contains(["5"], var.v)', set()),
        ("var.v", 'can(regex("^(6|7)$", var.v))', {"6", "7"}),
        ("var.v", "var.v >= 0 && var.v <= 50", {0}),
        ("var.v.a", 'contains(["7"], var.v.a)', {"7"}),
        ("var.v[0].a", 'alltrue([for each in var.v : contains(["7"], each.a)])', {"7"}),
    ],
)
def test_a_validation_suggests_values(read, condition, seen):
    text = f'variable "v" {{\nvalidation {{\ncondition = {condition}\n}}\n}}\n'
    assert known(read, text + 'locals { allowed = ["8"] }').seen == seen


def test_an_unseen_caller_may_pass_null_unless_the_module_already_fails_on_it():
    flag = variable("bool", "true")
    assert known("var.v", flag).may_be_null
    assert not known("var.v", flag + "locals { n = var.v ? 1 : 0 }").may_be_null
    assert not known("var.v", flag + ROOT, has_unseen_callers=False).may_be_null


@pytest.mark.parametrize("name", ["terraform.workspace", "var.v"])
def test_a_path_with_a_hole_stands_for_each_file_that_fits(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("envs").mkdir()
    for path, shards in {"envs/dev.yaml": 1, "envs/prod.yaml": 6, "other.yaml": 9}.items():
        Path(path).write_text(f"shards: {shards}")
    read = f'yamldecode(file("${{path.module}}/envs/${{{name}}}.yaml")).shards'
    shards = known(read, variable("string", '"dev"'), top=tmp_path)
    assert (shards.seen, shards.is_complete) == ({1, 6}, True)


def test_terraform_data_shows_its_input_and_stays_opaque():
    held = known("terraform_data.a.output.n", 'resource "terraform_data" "a" { input = { n = 6 } }')
    assert (held.seen, held.is_complete, held.opaque) == ({6}, True, True)
