"""Whether a value gets a guard depends on what can be known of it, and not on its spelling."""

import re

import pytest

from ..samples import CLUSTER, SHARDED, adding

LOOKED_UP = "data.vault_kv.db.value"
DATA = 'data "vault_kv" "db" {}\n'


@pytest.fixture
def written(migrate):
    """The new text with single spaces, and with X for the value that is looked up."""

    def run(text):
        after = migrate(text + DATA).changed["main.tf"].replace(LOOKED_UP, "X")
        return re.sub(r"\s+", " ", after).replace("= ( ", "= ")

    return run


@pytest.mark.parametrize(
    "argument, expected",
    [
        ("disk_size_gb", "disk_size_gb = tonumber(X) == 0 ? null : X }"),
        ("provider_volume_type", 'ebs_volume_type = X == "" ? null : X }'),
        ("mongo_db_major_version", 'X != null && X != "" ? format("%.1f", X) : null'),
        ("version_release_system", 'version_release_system = X == "" ? null : X '),
        ("pit_enabled", "pit_enabled = X "),
    ],
)
def test_what_cannot_be_worked_out_gets_each_guard_that_its_type_allows(
    written, argument, expected
):
    assert expected in written(adding(CLUSTER, f"{argument} = {LOOKED_UP}"))


def test_a_guard_is_written_once_on_the_way_from_the_root_to_a_spec(written):
    text = written(adding(SHARDED, f"disk_size_gb = {LOOKED_UP}"))
    assert "disk_size_gb = tonumber(X) == 0 ? null : X }" in text


@pytest.mark.parametrize("value", ['X == "" ? null : X', 'coalesce(X, "LTS")'])
def test_the_authors_own_guard_is_enough(written, value):
    argument = f"version_release_system = {value.replace('X', LOOKED_UP)}"
    assert f"version_release_system = {value} rep" in written(adding(CLUSTER, argument))


@pytest.mark.parametrize(
    "definition, expected",
    [
        (f"upper({LOOKED_UP})", 'replace(local.region, "-", "_")'),
        (f'upper(replace({LOOKED_UP}, "-", "_"))', "local.region"),
        ('join("_", local.words)', "local.region"),
        (f'{{ ireland = "EU_WEST_1" }}[{LOOKED_UP}]', "local.region"),
    ],
)
def test_a_region_that_is_looked_up_loses_its_dashes_once(written, definition, expected):
    text = CLUSTER.replace('"US_EAST_1"', "local.region") + f"locals {{ region = {definition} }}\n"
    text += f'locals {{ words = split("-", {LOOKED_UP}) }}\n'
    assert f"region_name = {expected} priority" in written(text)


@pytest.mark.parametrize("default, is_guarded", [("", False), ("default = 0", True)])
def test_what_a_person_types_gets_the_guards_that_its_variable_suggests(
    written, default, is_guarded
):
    variable = f'variable "iops" {{\n  type = number\n  {default}\n}}\n'
    text = written(adding(CLUSTER, "provider_disk_iops = var.iops") + variable)
    assert ("var.iops == 0 ? null" in text) == is_guarded


LIMITED = (
    'auto_scaling_compute_enabled = X\nprovider_auto_scaling_compute_max_instance_size = "M50"'
)


@pytest.mark.parametrize(
    "declared, flag",
    [
        ("", f"try({LOOKED_UP}.grows, false)"),
        ("", f'lookup(jsondecode({LOOKED_UP}), "grows", false)'),
        ("type = any", "try(var.given.grows, false)"),
        ("default = { test = false }", "var.given[var.stage]"),
        ("default = { grows = { test = false } }", "var.given.grows[var.stage]"),
        ("type = object({ grows = list(bool) })", "var.given.grows[0]"),
    ],
)
def test_null_may_be_inside_what_is_not_seen(written, declared, flag):
    variables = f'variable "stage" {{}}\nvariable "given" {{ {declared} }}\n'
    after = written(variables + adding(CLUSTER, LIMITED.replace("X", flag)))
    assert f'coalesce({flag.replace(LOOKED_UP, "X")}, false) ? "M50" : null' in after


@pytest.mark.parametrize(
    "value, expected",
    [("", 'owner = "" }'), ("value = var.owner", 'owner = var.owner == null ? "" : var.owner }')],
)
def test_a_label_without_a_value_keeps_its_empty_text(written, value, expected):
    label = f'labels {{\nkey = "owner"\n{value}\n}}'
    assert expected in written('variable "owner" { default = null }\n' + adding(CLUSTER, label))
