import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from tf_migrate import Options, migration, rewrite
from tf_migrate.migration.settings import Settings
from tf_migrate.terraform.dumps.state import read_state

from ..samples import CLUSTER, VERSIONS, call, output

ROOT = VERSIONS + 'provider "mongodbatlas" {}\n'
TEAM = """\
resource "mongodbatlas_teams" "dba" {
  for_each  = toset(["it's"])
  org_id    = "o1"
  name      = each.key
}
"""
ENTRY = """\
resource "mongodbatlas_project_ip_whitelist" "office" {
  count      = 2
  project_id = "p1"
  cidr_block = "192.0.${count.index}.0/24"
}
"""
LINK = """\
resource "mongodbatlas_private_endpoint_interface_link" "a" {
  project_id            = "p1"
  private_link_id       = "l1"
  interface_endpoint_id = "vpce-1"
}
"""


def state(module=None, type="mongodbatlas_teams"):
    instance = {"index_key": "it's", "attributes": {"org_id": "o1", "team_id": "t1"}}
    resource = {"mode": "managed", "type": type, "name": "dba", "instances": [instance]}
    return json.dumps(
        {
            "version": 4,
            "serial": 1,
            "lineage": "l",
            "resources": [resource | {"module": module or ""}],
        }
    )


def names(findings):
    return [finding["name"] for finding in findings]


def commands(tree, **options):
    return [
        c for finding in rewrite(".", options=Options(**options)).findings for c in finding.commands
    ]


@pytest.mark.parametrize("target", [1, 2])
def test_an_entry_is_imported_by_its_own_arguments(tree, run, target):
    tree.write({"main.tf": ROOT + ENTRY + output("mongodbatlas_project_ip_whitelist.office[0].id")})
    remove = "terraform state rm mongodbatlas_project_ip_whitelist.office"
    assert commands(tree, target=target) == [remove]
    assert names(run({}, "--target", str(target))) == ["state-rm-needed"]
    text = tree.read("main.tf")
    assert "to       = mongodbatlas_project_ip_access_list.office[each.value]" in text
    assert 'id       = "p1-192.0.${each.value}.0/24"' in text
    assert "from = mongodbatlas_project_ip_whitelist.office" in text and "destroy = false" in text
    assert "mongodbatlas_project_ip_access_list.office[0].id" in text
    assert run({}, "--target", str(target)) == [] and tree.read("main.tf") == text


def test_an_interface_link_gets_its_new_arguments(tree, run):
    read = "mongodbatlas_private_endpoint_interface_link.a.connection_status"
    assert names(run({"main.tf": ROOT + LINK + output(read)})) == ["state-rm-needed"]
    text = tree.read("main.tf")
    assert 'endpoint_service_id = "vpce-1"\n  provider_name       = "AWS"\n' in text
    assert 'id = "p1--l1--vpce-1--AWS"' in text
    assert "mongodbatlas_privatelink_endpoint_service.a.aws_connection_status" in text


@pytest.mark.parametrize(
    "files",
    [
        {"main.tf": ROOT + TEAM},
        {"main.tf": VERSIONS + ENTRY},
        {"main.tf": ROOT + call("./db", "db"), "db/main.tf": ENTRY},
    ],
    ids=["id in the state", "no sign of a root", "child module"],
)
def test_without_an_import_nothing_is_to_leave_the_state(tree, run, files):
    tree.write(files)
    assert commands(tree) == []
    for _ in range(2):
        assert names(run({})) == ["import-needed"]
    assert not any("import {" in tree.read(name) for name in files)


def test_a_state_gives_the_import_to_the_root_of_a_child_module(tree, run, cli):
    module = 'module.db["a b"]'
    files = {"main.tf": ROOT + call("./db", "db"), "db/main.tf": TEAM, "s.tfstate": state(module)}
    tree.write(files)
    printed = cli("rewrite", "--state", "s.tfstate")
    assert f"""state rm '{module}.mongodbatlas_teams.dba'""" in printed.out + printed.err
    assert tree.read("main.tf").endswith(
        f'import {{\n  to = {module}.mongodbatlas_team.dba["it\'s"]\n  id = "o1-t1"\n}}\n'
    )
    assert "import" not in tree.read("db/main.tf") and "removed {" in tree.read("db/main.tf")


def test_a_later_run_with_the_state_writes_the_import_once(tree, run):
    assert names(run({"main.tf": ROOT + TEAM, "s.tfstate": state()})) == ["import-needed"]
    for _ in range(2):
        assert names(run({}, "--state", "s.tfstate")) == ["state-rm-needed"]
        assert tree.read("main.tf").count('id = "o1-t1"') == 1
    assert run({"s.tfstate": state(type="mongodbatlas_team")}, "--state", "s.tfstate") == []


def test_one_state_does_not_give_its_ids_to_other_environments(tree, run):
    files = {"main.tf": ROOT + TEAM, "s.tfstate": state(), "dev.tfvars": "", "prod.tfvars": ""}
    assert names(run(files, "--state", "s.tfstate")) == ["import-needed"]
    assert "t1" not in tree.read("main.tf")


def test_a_team_stays_if_provider_1_could_create_it_again(tree, run):
    assert set(names(run({"main.tf": ROOT + TEAM}, "--keep-versions"))) == {"removed-type"}
    assert tree.read("main.tf") == ROOT + TEAM


def test_an_argument_that_the_new_type_lacks_keeps_the_old_type(tree, run):
    text = ROOT + ENTRY.replace("count ", "whitelist {}\n  count ")
    assert "removed-argument" in names(run({"main.tf": text}))
    assert tree.read("main.tf") == text


POLICY = """\
resource "mongodbatlas_cloud_provider_snapshot_backup_policy" "a" {
  project_id   = "p1"
  cluster_name = "ledger"

  policies {
    id = mongodbatlas_cluster.main.snapshot_backup_policy.0.policies.0.id

    # Kept for the auditors.
    policy_item {
      id                 = mongodbatlas_cluster.main.snapshot_backup_policy[0].policies[0].id
      frequency_interval = 1
      frequency_type     = "monthly"
      retention_unit     = "months"
      retention_value    = 12
    }
  }
}
"""
SCHEDULE = """\
resource "mongodbatlas_cloud_backup_schedule" "a" {
  project_id   = "p1"
  cluster_name = "ledger"

  # Kept for the auditors.
  policy_item_monthly {
    frequency_interval = 1
    retention_unit     = "months"
    retention_value    = 12
  }
}
"""


def test_a_backup_policy_becomes_a_schedule_and_lets_its_cluster_go(tree, run):
    findings = run({"main.tf": ROOT + CLUSTER, "backup.tf": POLICY})
    assert [each for each in findings if each["severity"] == "error"] == []
    assert tree.read("backup.tf").startswith(SCHEDULE)
    assert 'id = "p1-ledger"' in tree.read("backup.tf") and "moved {" in tree.read("main.tf")


def test_a_policy_of_unknown_frequency_stays(tree, run):
    text = POLICY.replace('"monthly"', "var.frequency")
    assert names(run({"main.tf": ROOT + text})) == ["removed-argument"]
    assert tree.read("main.tf") == ROOT + text


PROJECT = """\
resource "mongodbatlas_project" "shop" {
  count = 2
  name  = "shop-${count.index}"

  # The key of the pipeline.
  api_keys {
    api_key_id = "k1"
    role_names = ["GROUP_OWNER"]
  }
}
"""
ASSIGNED = """\
resource "mongodbatlas_project" "shop" {
  count = 2
  name  = "shop-${count.index}"
}

# The key of the pipeline.
resource "mongodbatlas_api_key_project_assignment" "shop_key" {
  count = 2

  project_id = mongodbatlas_project.shop[count.index].id
  api_key_id = "k1"
  roles      = ["GROUP_OWNER"]
}
"""
REMINDER = "# This exists in Atlas. Delete this line once every root has imported it.\n"


def test_the_keys_of_a_project_become_assignments(tree, run):
    assert run({"main.tf": PROJECT, "root.tf": ROOT}) == []
    assert tree.read("main.tf").startswith(ASSIGNED)
    assert '"${mongodbatlas_project.shop[each.value].id}/k1"' in tree.read("main.tf")


def test_an_assignment_outside_a_root_needs_an_import(tree, run):
    assert names(run({"main.tf": PROJECT, "root.tf": VERSIONS})) == ["import-needed"]
    assert tree.read("main.tf").replace(REMINDER, "") == ASSIGNED
    assert names(run({})) == ["import-needed"]
    assert run({"main.tf": ASSIGNED}) == []


def test_an_assignment_keeps_what_the_lifecycle_of_its_project_protected(tree, run):
    lifecycle = (
        "  lifecycle {\n    prevent_destroy = true\n    ignore_changes = [api_keys[0]]\n  }\n"
    )
    assert run({"main.tf": PROJECT[:-2] + lifecycle + "}\n", "root.tf": ROOT}) == []
    project, assignment = tree.read("main.tf").split("# The key")
    assert "prevent_destroy = true" in project and "api_keys" not in project
    assert "prevent_destroy = true\n    ignore_changes  = [api_key_id, roles]" in assignment


def project_state(*keys, module="module.shop"):
    attributes = {"id": "p1", "api_keys": [{"api_key_id": key} for key in keys]}
    instances = [{"index_key": 0, "attributes": attributes}]
    project = {"mode": "managed", "type": "mongodbatlas_project", "name": "shop", "module": module}
    return json.dumps(json.loads(state()) | {"resources": [project | {"instances": instances}]})


KEY_IMPORT = """\
import {
  to = module.shop.mongodbatlas_api_key_project_assignment.shop_key[0]
  id = "p1/k1"
}
"""


@pytest.mark.parametrize("key", ['"k1"', "data.vault_generic_secret.key.data.id"])
@pytest.mark.parametrize("runs_without_state", [0, 1])
def test_a_state_gives_the_import_of_a_key_in_a_child_module(tree, run, key, runs_without_state):
    files = {"main.tf": ROOT + call("./shop", "shop"), "shop/main.tf": PROJECT.replace('"k1"', key)}
    tree.write(files | {"s.tfstate": project_state("k1")})
    for _ in range(runs_without_state):
        assert names(run({})) == ["import-needed"]
    for flags in (["--state=s.tfstate"], ["--state=s.tfstate"], []):
        assert run({}, *flags) == []
        assert tree.read("main.tf").endswith(call("./shop", "shop") + "\n" + KEY_IMPORT)


@pytest.mark.parametrize("stored, written", [("k1", "\n" + KEY_IMPORT), ("another", "")])
def test_an_assignment_is_imported_only_if_the_project_had_its_key(tree, run, stored, written):
    root = ROOT + call("./shop", "shop")
    files = {"main.tf": root, "shop/main.tf": ASSIGNED, "s.tfstate": project_state(stored)}
    assert run(files, "--state=s.tfstate") == []
    assert tree.read("main.tf").endswith(call("./shop", "shop") + written)


def test_a_published_module_gets_no_import_though_it_has_a_provider_block(tree, run):
    files = {"main.tf": ROOT + ENTRY, "examples/basic/main.tf": call("../..")}
    assert names(run(files)) == ["import-needed", "callers-need-terraform"]
    assert "import {" not in tree.read("main.tf")


def test_a_folder_can_be_taken_for_a_root(tree, run):
    assert names(run({"main.tf": VERSIONS + ENTRY}, "--assume-root")) == ["state-rm-needed"]
    assert "import {" in tree.read("main.tf")


def test_the_state_of_a_unit_is_reached_through_terragrunt(tree, cli):
    unit = 'terraform {\n  source = "../db"\n}\n'
    tree.write({"db/main.tf": VERSIONS + ENTRY, "prod/terragrunt.hcl": unit})
    printed = cli("rewrite").err
    assert "(cd prod && terragrunt state rm mongodbatlas_project_ip_whitelist.office)" in printed
    assert "terraform state pull" not in printed


def test_a_resource_that_the_state_has_under_an_earlier_name_needs_its_import(run):
    moved = "moved {\n  from = mongodbatlas_teams.dba\n  to   = mongodbatlas_teams.admins\n}\n"
    files = {"main.tf": ROOT + TEAM.replace('"dba"', '"admins"') + moved, "a.tfstate": state()}
    assert names(run(files, "--state=a.tfstate")) == ["import-needed"]


def test_ids_that_differ_between_units_are_given_for_an_import_by_hand(run):
    unit = 'terraform {\n  source = "../db"\n}\n'
    files = {"db/main.tf": VERSIONS + TEAM, "a/terragrunt.hcl": unit, "b/terragrunt.hcl": unit}
    files |= {"a.tfstate": state(), "b.tfstate": state().replace("t1", "t2")}
    (finding,) = run(files, "--state=a=a.tfstate", "--state=b=b.tfstate")
    assert finding["message"].endswith('import it by hand in each ("o1-t1", "o1-t2")')


def test_states_that_hold_the_same_object_share_one_import(tree, run):
    unit = 'terraform {\n  source = "../db"\n}\n'
    files = {"db/main.tf": VERSIONS + TEAM, "a/terragrunt.hcl": unit, "b/terragrunt.hcl": unit}
    run(files | {"s.tfstate": state()}, "--state=a=s.tfstate", "--state=b=s.tfstate")
    assert tree.read("db/main.tf").count('id = "o1-t1"') == 1


def test_a_missing_import_is_reported_until_it_is_written_or_the_removed_block_goes(tree, run):
    run({"main.tf": ROOT + TEAM})
    converted = tree.read("main.tf")
    written = 'import {\n  to = mongodbatlas_team.dba["it\'s"]\n  id = "o1-t1"\n}\n'
    assert run({"main.tf": converted + written}) == []
    assert run({"main.tf": converted.partition("removed {")[0]}) == []


OFFICE = """\
variable "project" {}
variable "range" { default = "192.0.2.0/24" }
resource "mongodbatlas_project_ip_whitelist" "office" {
  project_id = var.project
  cidr_block = var.range
}
"""


def calling(source, arguments):
    return f'module "access" {{\n  source = "{source}"\n  {arguments}\n}}\n'


def test_each_root_imports_by_the_values_that_it_passes_down(tree, run):
    files = {
        "office/main.tf": OFFICE,
        "site/main.tf": 'variable "id" {}\n' + calling("../office", "project = var.id"),
        "dev/main.tf": ROOT + calling("../office", 'project = "p1"'),
        "prod/main.tf": ROOT + calling("../site", "id = local.ids[terraform.workspace]"),
    }
    assert names(run(files)) == ["state-rm-needed"] * 2
    assert 'id = "p1-192.0.2.0/24"' in tree.read("dev/main.tf")
    assert tree.read("prod/main.tf").endswith(
        "  to = module.access.module.access.mongodbatlas_project_ip_access_list.office\n"
        '  id = "${local.ids[terraform.workspace]}-192.0.2.0/24"\n}\n'
    )
    assert run({}) == []


@pytest.mark.parametrize(
    "module, arguments",
    [
        (OFFICE, 'project = "p1"\n  count = 1'),
        (OFFICE.replace("= var.project", "= mongodbatlas_project.own.id"), 'project = "p1"'),
    ],
    ids=["repeated call", "id from inside the module"],
)
def test_an_id_that_the_root_cannot_spell_needs_a_state(run, module, arguments):
    files = {"office/main.tf": module, "main.tf": ROOT + calling("./office", arguments)}
    assert names(run(files)) == ["import-needed"]


@pytest.mark.parametrize("resource", [ENTRY, LINK])
def test_a_later_run_writes_the_import_once_the_folder_is_taken_for_a_root(tree, run, resource):
    assert names(run({"main.tf": VERSIONS + resource})) == ["import-needed"]
    assert names(run({}, "--assume-root")) == ["state-rm-needed"]
    assert run({}, "--assume-root") == [] and tree.read("main.tf").count("import {") == 1


def test_an_example_needs_no_import(tree, run):
    files = {"main.tf": VERSIONS, "examples/basic/main.tf": ROOT + call("../..") + TEAM + ENTRY}
    assert run(files) == [] and "import {" not in tree.read("examples/basic/main.tf")


def test_each_workspace_that_was_pulled_imports_its_own_id(tree):
    tree.write({"main.tf": ROOT + TEAM.replace('"o1"', "local.orgs[terraform.workspace]")})
    pulled = {"dev": state(), "prod": state().replace("t1", "t2")}
    states = [(None, replace(read_state(text.encode()), workspace=n)) for n, text in pulled.items()]
    (file,) = migration.rewrite([Path(".")], Settings(), states=states).files
    assert 'in { dev = "o1-t1", prod = "o1-t2" }' in file.after
    assert "if workspace == terraform.workspace" in file.after


def test_a_cluster_that_is_forgotten_and_not_imported_is_an_error(tree, run):
    run({"main.tf": ROOT + CLUSTER}, "--target=1")
    assert run({}, "--target=1") == []
    without_import = tree.read("main.tf").partition("import {")[0]
    assert names(run({"main.tf": without_import}, "--target=1")) == ["import-needed"]
