"""A resource whose new type cannot take over its state is imported again, unchanged."""

import json
import shutil
from pathlib import Path

import pytest

from .fake_atlas.project import FIRST_PER_SHARD_VERSION, Request
from .fake_atlas.settings import ORG_ID
from .shape import ROOT_FILE, SHAPES
from .toolchain import full_address
from .workspace import CommandFailed, Workspace

PROJECT, SERVICE, KEY = (f"0123456789abcdef0000000{digit}" for digit in "123")
# What the state holds of each type that is gone.
GONE = {
    "private_endpoint": {"private_link_id": SERVICE, "provider_name": "AWS", "region": "eu-west-1"},
    "private_endpoint_interface_link": {
        "private_link_id": SERVICE,
        "interface_endpoint_id": "vpce-1",
    },
    "privatelink_endpoint_service_adl": {"endpoint_id": "vpce-2"},
    "cloud_provider_snapshot_backup_policy": {"cluster_name": "ledger"},
}


def test_a_team_is_imported_under_its_new_type(deployed):
    workspace = deployed("renamed-team")
    findings = workspace.rewrite(2, "--state=terraform.tfstate")
    assert "state-rm-needed" in {finding["name"] for finding in findings}
    workspace.init(provider=2)
    with pytest.raises(CommandFailed, match="mongodbatlas_teams"):
        workspace.plan()

    workspace.run("state", "rm", "mongodbatlas_teams.operators")

    plan = workspace.plan()
    assert (plan.imports, plan.summary()) == (["mongodbatlas_team.operators"], [])
    workspace.apply()
    second_plan = workspace.plan()
    assert (second_plan.imports, second_plan.summary()) == ([], [])


def test_what_an_old_provider_created_is_imported_unchanged(cli_settings, tmp_path):
    """Provider 1.41 has none of these, so Atlas and the state are set up directly."""
    workspace = Workspace(tmp_path / "root", cli_settings)
    shutil.copytree(Path(__file__).with_name("before_1_12"), workspace.folder)
    shutil.copy(ROOT_FILE, workspace.folder)
    (workspace.folder / "terraform.tfstate").write_text(json.dumps(old_state()))
    with workspace.atlas() as project:
        fill(project)

    findings = workspace.rewrite(2, "--state=terraform.tfstate")
    workspace.init(provider=2)
    assert [each["name"] for each in findings].count("state-rm-needed") == len(GONE)
    workspace.run("state", "rm", *(f"module.network.mongodbatlas_{type}.main" for type in GONE))

    plan = workspace.plan()
    schedule = "module.network.mongodbatlas_cloud_backup_schedule.main"
    assert len(plan.imports) == len(GONE) + 1
    assert plan.summary() == [f"update {schedule}", "  update_snapshots: None -> True"]
    assert "first-plan" in {each["name"] for each in findings}
    workspace.apply()
    assert workspace.rewrite(2, "--check", "--state=terraform.tfstate") == []


def old_state():
    key = {"api_key_id": KEY, "role_names": ["GROUP_READ_ONLY"]}
    project = {"id": PROJECT, "name": "shop", "org_id": ORG_ID, "api_keys": [key]}
    stored = {type: {"project_id": PROJECT} | attributes for type, attributes in GONE.items()}
    stored["project"] = project | {"with_default_alerts_settings": True}
    resources = [
        {
            "module": "module.network",
            "mode": "managed",
            "type": f"mongodbatlas_{type}",
            "name": "main",
            "provider": f'provider["{full_address("terraform")}"]',
            "instances": [{"schema_version": 0, "attributes": attributes}],
        }
        for type, attributes in stored.items()
    ]
    return {"version": 4, "serial": 1, "lineage": "old", "resources": resources}


def fill(project):
    project.api_keys[KEY] = ["GROUP_READ_ONLY"]
    endpoints = {"vpce-1": {"connectionStatus": "AVAILABLE"}}
    project.endpoint_services[SERVICE] = {"regionName": "EU_WEST_1", "endpoints": endpoints}
    project.federation_endpoints["vpce-2"] = {"comment": "For the lake."}
    region = {"providerName": "AWS", "regionName": "EU_WEST_1", "priority": 7}
    region["electableSpecs"] = {"instanceSize": "M10", "nodeCount": 3}
    cluster = {"name": "ledger", "replicationSpecs": [{"regionConfigs": [region]}]}
    project.create_cluster(Request(PROJECT, FIRST_PER_SHARD_VERSION, {}, cluster))
    daily = {"frequencyType": "daily", "frequencyInterval": 1}
    daily |= {"id": "daily", "retentionUnit": "days", "retentionValue": 7}
    policies = [{"id": "policy", "policyItems": [daily]}]
    schedule = {"policies": policies, "copySettings": [], "referenceHourOfDay": 3}
    project.backup_schedules["ledger"] = schedule


def test_an_override_lets_a_mocked_test_pass_as_the_warning_says(cli_settings, tmp_path):
    workspace = Workspace(tmp_path / "root", cli_settings)
    shutil.copytree(SHAPES["serverless"].folder, workspace.folder)
    shutil.copy(ROOT_FILE, workspace.folder)
    main = workspace.folder / "main.tf"
    main.write_text(main.read_text().partition('data "')[0])
    test = workspace.folder / "main.tftest.hcl"
    test.write_text('mock_provider "mongodbatlas" {}\nrun "plans" {\n  command = plan\n}\n')
    assert "test-values" in {each["name"] for each in workspace.rewrite(2)}
    workspace.init(provider=2)
    with pytest.raises(CommandFailed, match="import"):
        workspace.run("test", "-no-color")

    override = "override_resource {\n  target = mongodbatlas_advanced_cluster.app\n}\n"
    test.write_text(override + test.read_text())
    assert "1 passed" in workspace.run("test", "-no-color")
