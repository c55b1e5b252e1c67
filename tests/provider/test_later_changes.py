"""What follows a migration: the switch to effective fields, and a cluster that is paused."""

import json

import pytest

from .migration import migrate
from .workspace import CommandFailed


def verify(workspace, *flags):
    (workspace.folder / "plan.json").write_text(json.dumps(workspace.plan().document))
    return workspace.tf_migrate("verify", "plan.json", *flags).returncode


def test_effective_fields_is_one_update_that_verify_accepts(deployed):
    workspace = deployed("auto-scaled-replica-set")
    assert migrate(workspace, 2).surprises == []
    workspace.apply()
    findings = workspace.rewrite(2, "--select=effective-fields")
    assert "ignore_changes" not in (workspace.folder / "main.tf").read_text()
    assert [finding["name"] for finding in findings] == ["zone-name-omitted"]

    assert verify(workspace, "--fix") == 1
    assert 'zone_name = "Zone 1"' in (workspace.folder / "main.tf").read_text()
    assert verify(workspace) == 0
    changed = workspace.plan().differences("mongodbatlas_advanced_cluster.elastic")
    assert changed == {
        "use_effective_fields": (None, True),
        "replication_specs.0.region_configs.0.electable_specs.instance_size": ("M50", "M30"),
    }


def test_target_1_cannot_regroup_a_paused_cluster_and_says_so(deployed):
    workspace = deployed("advanced-two-shards")
    workspace.init(provider=1)
    with workspace.atlas() as project:
        project.clusters["events"]["paused"] = True
    workspace.apply("-refresh-only")

    findings = workspace.rewrite(1, "--state=terraform.tfstate")

    assert "paused-cluster" in {finding["name"] for finding in findings}
    assert verify(workspace) == 1
    with pytest.raises(CommandFailed, match="CANNOT_UPDATE_PAUSED_CLUSTER"):
        workspace.apply()
