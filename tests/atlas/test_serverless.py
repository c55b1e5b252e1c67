import json

import pytest

from ..samples import VERSIONS, call, output
from .test_renamed_types import ROOT, names, state

OLD = "mongodbatlas_serverless_instance.notes"
INSTANCE = """\
resource "mongodbatlas_serverless_instance" "notes" {
  project_id                              = mongodbatlas_project.own.id
  name                                    = "notes"
  provider_settings_provider_name         = "SERVERLESS"
  provider_settings_backing_provider_name = "AWS"
  provider_settings_region_name           = "EU_WEST_1"
}
"""
IN_A_MODULE = {"main.tf": ROOT + call("./db", "db"), "db/main.tf": INSTANCE}


@pytest.mark.parametrize(
    "files",
    [
        IN_A_MODULE,
        {"db/main.tf": VERSIONS + INSTANCE},
        {"db/main.tf": ROOT + INSTANCE, "db/examples/basic/main.tf": call("../..")},
        {
            "db/main.tf": VERSIONS + call("./store"),
            "db/store/main.tf": INSTANCE,
            "db/examples/basic/main.tf": call("../.."),
        },
    ],
    ids=["child module", "no sign of a root", "published module", "inside a published module"],
)
def test_an_instance_that_some_root_would_not_import_stays(tree, run, files):
    tree.write(files)
    for _ in range(2):
        assert names(run({})) == ["serverless-stays"]
        assert {name: tree.read(name) for name in files} == files


def test_a_state_lets_an_instance_in_a_child_module_be_imported(tree, run):
    instance = {"attributes": {"project_id": "p1", "name": "notes"}}
    stored = {"module": "module.db", "mode": "managed", "instances": [instance]}
    stored["type"], stored["name"] = OLD.split(".")
    files = IN_A_MODULE | {"s.tfstate": json.dumps(json.loads(state()) | {"resources": [stored]})}
    assert names(run(files, "--state=s.tfstate")) == ["assumed-flex"]
    imported = 'to = module.db.mongodbatlas_advanced_cluster.notes\n  id = "p1-notes"'
    assert imported in tree.read("main.tf") and "destroy = false" in tree.read("db/main.tf")
    assert run({}, "--state=s.tfstate") == run({}) == []


def test_an_import_that_is_deleted_without_its_removed_block_is_missed(tree, run):
    run({"main.tf": ROOT + INSTANCE})
    assert names(run({"main.tf": tree.read("main.tf").partition("import {")[0]})) == [
        "import-needed"
    ]


def test_a_read_without_an_equivalent_keeps_the_instance(migrate):
    changed, findings = migrate(ROOT + INSTANCE + output(f"{OLD}.auto_indexing"))
    assert changed == {} and [name for name, _, _ in findings] == ["unsupported-read"]


def test_an_override_of_the_region_gives_all_of_the_new_list(migrate):
    override = INSTANCE.partition("\n")[0] + '\n  provider_settings_region_name = "US_EAST_1"\n}\n'
    changed, _ = migrate({"main.tf": ROOT + INSTANCE, "override.tf": override})
    assert '"US_EAST_1"' in changed["override.tf"] and '"AWS"' in changed["override.tf"]
    assert "provider_settings" not in changed["override.tf"] + changed["main.tf"]


def test_a_name_that_a_cluster_has_is_not_taken(migrate):
    other = 'resource "mongodbatlas_advanced_cluster" "notes" {\n  replication_specs = []\n}\n'
    changed, _ = migrate(ROOT + INSTANCE + other)
    assert "to = mongodbatlas_advanced_cluster.notes_migrated" in changed["main.tf"]


def test_a_state_without_the_instance_is_pointed_out(run):
    files = {"main.tf": ROOT + INSTANCE, "s.tfstate": state(type="null_resource")}
    assert names(run(files, "--state=s.tfstate")) == ["assumed-flex", "not-in-state"]
    assert names(run({}, "--state=s.tfstate")) == ["not-in-state"]


def test_an_address_that_was_ignored_to_no_effect_leaves_ignore_changes(migrate):
    ignored = "  lifecycle { ignore_changes = [connection_strings_private_endpoint_srv, tags] }\n}"
    result = migrate(ROOT + INSTANCE.replace("\n}", f"\n{ignored}"))
    assert "ignore_changes = [tags]" in result.changed["main.tf"]
    assert result.names() == ["assumed-flex"]
