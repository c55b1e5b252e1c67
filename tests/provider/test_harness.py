"""The checks fail when a migration is wrong."""

import re

import pytest

from .migration import surprises_on_target_1, surprises_on_target_2
from .workspace import CommandFailed


def test_dropped_shard_is_caught(deployed):
    workspace = deployed("sharded")
    workspace.rewrite(2)
    workspace.edit("main.tf", "range(3)", "range(2)")
    workspace.init(provider=2)

    action, difference = surprises_on_target_2(workspace)

    assert action == "update mongodbatlas_advanced_cluster.carts"
    assert re.fullmatch(r"  replication_specs\.2: \{.*\} -> None", difference)


def test_missing_moved_is_caught(deployed):
    workspace = deployed("sharded")
    workspace.rewrite(2)
    main = workspace.folder / "main.tf"
    main.write_text(re.sub(r"moved \{.*?\}", "", main.read_text(), flags=re.DOTALL))
    workspace.init(provider=2)

    assert "delete mongodbatlas_cluster.carts" in surprises_on_target_2(workspace)


def test_cluster_left_alone_is_caught(deployed):
    workspace = deployed("sharded")
    workspace.edit("root.tf", "~> 1.15", "~> 2.0")
    workspace.init(provider=2)

    assert surprises_on_target_2(workspace) == ["not converted: mongodbatlas_cluster.carts"]


def test_resize_hidden_in_a_regrouping_is_caught(deployed):
    workspace = deployed("advanced-two-shards")
    workspace.rewrite(1)
    workspace.edit("main.tf", '"M30"', '"M40"')
    workspace.init(provider=1)

    resized = "atlas.clusters.events.replicationSpecs.1.regionConfigs.0.electableSpecs.instanceSize"
    assert f"applied {resized}: 'M30' -> 'M40'" in surprises_on_target_1(workspace)


def test_stale_provider_constraint_is_caught(deployed):
    workspace = deployed("sharded")
    workspace.rewrite(2, "--keep-versions")

    with pytest.raises(CommandFailed, match="no available releases match"):
        workspace.init(provider=2)
