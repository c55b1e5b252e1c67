"""The check is given results that no rule would write."""

from pathlib import Path

import pytest

from tf_migrate import Options
from tf_migrate.atlas.read_check import misreads
from tf_migrate.hcl.syntax.parser import parse
from tf_migrate.terraform.config.module import Module, Outcome, SourceFile

from ..samples import CLUSTER, SHARDED, VERSIONS, output
from .test_partial_runs import EVENTS, MIGRATED


def module(text):
    return Module(Path("."), [SourceFile(Path("main.tf"), parse(text))])


def faults(before, after, **options):
    found = misreads([module(before)], [module(after)], Outcome(), Options(**options))
    return [message for _, message in found]


def reading(cluster, read):
    return cluster + "locals {\n  x = " + EVENTS + "\n}\n" + output(read)


@pytest.mark.parametrize(
    "read",
    [
        'try(local.x.connection_strings[0].standard, "")',
        "can(local.x.replication_specs[0].num_shards)",
        'lookup(local.x, "disk_size_gb", 0)',
        "one(local.x.connection_strings).standard",
        "[for strings in local.x.connection_strings : strings.standard]",
        "[for tag in local.x.tags : tag.key]",
        "local.x.replication_specs[*].region_configs[0].electable_specs[0].node_count",
    ],
)
def test_a_read_that_was_missed_is_a_fault(read):
    (message,) = faults(reading(SHARDED, read), reading(MIGRATED, read))
    assert message.endswith(f"from {EVENTS}")


def test_a_read_that_was_made_up_is_a_fault():
    before = reading(SHARDED, "local.x.connection_strings[0].standard")
    assert faults(before, reading(MIGRATED, 'try(local.x.connection_string.standard, "")'))


@pytest.mark.parametrize(
    "read",
    [
        "local.x.connection_strings[*].standard",
        "flatten([local.x.connection_strings])[0].standard",
        'lookup(local.x.tags, "team", null)',
        "values(local.x.replication_specs[0].container_id)[0]",
        "[for name, value in local.x.connection_strings : name]",
        "length(local.x.name)",
    ],
)
def test_a_read_that_the_target_accepts_is_none(read):
    assert faults(SHARDED, reading(MIGRATED, read)) == []


def test_a_cluster_that_stays_is_judged_by_its_own_syntax():
    text = reading(SHARDED, "local.x.connection_strings[0].standard")
    assert faults("", text) == []


@pytest.mark.parametrize(
    "read",
    [
        'try(X.connection_strings[0].standrd, "")',
        "try(X.connection_strings[0].standard, X.connection_strings.standard)",
        'try(X.no_such_attribute, "")',
        'lookup(X, "no_such_attribute", "")',
    ],
)
@pytest.mark.parametrize("target", [1, 2])
@pytest.mark.parametrize(
    "cluster, address",
    [(CLUSTER, "mongodbatlas_cluster.main"), (SHARDED, EVENTS), (MIGRATED, EVENTS)],
)
def test_a_read_that_was_invalid_before_blocks_nothing(migrate, cluster, address, target, read):
    text = VERSIONS + SHARDED.replace('"events" {', '"other" {') + cluster
    result = migrate(text + output(read.replace("X", address)), target=target, assume_root=True)
    assert "internal-error" not in result.names()
    assert "num_shards" not in result.changed["main.tf"]
