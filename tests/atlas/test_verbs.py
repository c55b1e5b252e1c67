"""Each verb, as the only one of a made-up rule."""

import pytest

from tf_migrate import rewrite
from tf_migrate.atlas.catalogue import LOADED_FOR, all_rules
from tf_migrate.atlas.rule import Rule
from tf_migrate.terraform.verbs import drop_argument, rename_argument

TYPE = "mongodbatlas_thing"


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(text, *verbs, **fields):
        rule = Rule(order=1, name="trial", verbs=verbs, **fields)
        monkeypatch.setattr("tf_migrate.atlas.catalogue._in_order", lambda names: [rule])
        (tmp_path / "main.tf").write_text(text)
        result = rewrite(tmp_path, write=True)
        return (tmp_path / "main.tf").read_text(), [finding.name for finding in result.findings]

    return run


THING = """\
resource "mongodbatlas_thing" "a" {
  old = 1 # why
  rule {
    old = 2
  }
  lifecycle {
    ignore_changes = [old, rule[0].old]
  }
}

locals {
  thing = mongodbatlas_thing.a
  reads = [local.thing.old, mongodbatlas_thing.a.rule[*].old]
}
"""


def test_a_rename_carries_reads_and_ignore_changes(run):
    text, _ = run(THING, rename_argument(f"{TYPE}.old", "new"))
    expected = THING.replace("old = 1", "new = 1").replace("[old,", "[new,")
    assert text == expected.replace("thing.old", "thing.new")


def test_renames_at_two_depths_combine(run):
    verbs = rename_argument(f"{TYPE}.old", "new"), rename_argument(f"{TYPE}.rule.old", "new")
    assert run(THING, *verbs)[0] == THING.replace("old", "new")


def test_a_data_source_of_the_same_type_is_left(run):
    text = 'data "mongodbatlas_thing" "a" {\n  old = 1\n}\n'
    assert run(text, rename_argument(f"{TYPE}.old", "new"))[0] == text


def test_a_rename_onto_a_set_argument_is_refused(run):
    text = 'resource "mongodbatlas_thing" "a" {\n  old = 1\n  new = 2\n}\n'
    assert run(text, rename_argument(f"{TYPE}.old", "new")) == (text, ["invalid-input"])


def test_a_renamed_dynamic_block_keeps_its_iterator(run):
    before = """\
resource "mongodbatlas_thing" "a" {
  dynamic "old" {
    for_each = [1]
    content {
      n = old.value
    }
  }
}
"""
    after = before.replace('"old"', '"new"').replace("[1]\n", "[1]\n    iterator = old\n")
    assert run(before, rename_argument(f"{TYPE}.old", "new"))[0] == after


def test_a_dropped_argument_leaves_ignore_changes(run):
    text, _ = run(THING, drop_argument(f"{TYPE}.rule.old"))
    assert "old = 2" not in text and "ignore_changes = [old]" in text


def test_an_opt_in_rule_waits_to_be_selected(run):
    assert run(THING, rename_argument(f"{TYPE}.old", "new"), opt_in=True) == (THING, [])


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)
def test_a_rule_has_its_own_place_and_links_to_a_guide(rule):
    assert [other.name for other in all_rules() if other.order == rule.order] == [rule.name]
    assert "\n" not in rule.summary and "https://" in rule.description


@pytest.mark.parametrize("name", LOADED_FOR)
def test_a_rule_is_loaded_for_every_type_that_it_converts(name):
    [rule] = [each for each in all_rules() if each.name == name]
    types = [*rule.conversions, *(v.type for v in rule.verbs), *(t.old for t in rule.renamed_types)]
    if name == "project-key-assignments":  # It takes only a project that sets api_keys.
        types = [f"{each}.api_keys" for each in types]
    assert [each for each in types if not any(word in each for word in LOADED_FOR[name])] == []
