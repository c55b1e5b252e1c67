import json

import pytest

from ..integrations.project import CLUSTER, needs
from ..samples import VERSIONS
from ..terragrunt.layouts import generate, unit
from .samples import BACKEND, OLD, apply, messages, reading, states, statuses

ROOT = BACKEND + 'module "db" {\n  source = "../db"\n}\n'
UNCONVERTIBLE = CLUSTER.replace('  provider_region_name        = "EU_WEST_1"\n', "")


def state_of(type, **attributes):
    resource = {"module": "module.db", "mode": "managed", "type": type, "name": "orders"}
    resource["instances"] = [{"attributes": attributes}]
    return json.dumps({"version": 4, "serial": 1, "resources": [resource]})


OLD_STATE = state_of("mongodbatlas_cluster")
NEW_STATE = state_of("mongodbatlas_advanced_cluster")


@pytest.fixture
def two_roots(tree):
    tree.write({"db/main.tf": CLUSTER, "prod/main.tf": ROOT, "test/main.tf": ROOT})
    tree.write({"old.json": OLD_STATE, "new.json": NEW_STATE})


def stages(run):
    return [status for *_, status in statuses(run)]


def test_before_the_rewrite_each_root_is_on_1_and_no_file_changes(two_roots, tree, cli):
    before = tree.contents()
    assert cli("status") == (
        0,
        "Root  Clusters  Status\nprod  1         on 1.x\ntest  1         on 1.x\n\n"
        "Next:\n  tf-migrate rewrite --pull-state\n  tf-migrate plan\n",
        "",
    )
    assert tree.contents() == before


def test_a_blocked_root_says_by_what(two_roots, tree, cli):
    tree.write({"other/main.tf": BACKEND + UNCONVERTIBLE})
    run = cli("status")
    assert run.status == 1
    assert "other  1         blocked  by no-region at other/main.tf:4" in run.out
    assert stages(cli("status", "--format=json")) == ["blocked", "on-1.x", "on-1.x"]


def test_a_root_that_does_not_parse_stays_in_the_table(two_roots, tree, cli):
    tree.write({"other/main.tf": BACKEND + CLUSTER + "oops {"})
    run = cli("status")
    assert (
        run.status == 2 and "other  ?         blocked  by syntax-error at other/main.tf" in run.out
    )


def test_a_reader_is_as_far_as_the_root_that_it_reads(two_roots, tree, cli):
    tree.write({"app/main.tf": BACKEND + reading("prod")})
    assert "app   0         on 1.x  reads prod" in cli("status").out
    cli("rewrite")
    for state, stage in [("old", "rewritten"), ("new", "applied")]:
        run = cli("status", "--format=json", f"--state=prod={state}.json")
        assert statuses(run)[-1] == ("app", "default", stage)


def test_the_stages_of_a_rollout_come_one_after_the_other(two_roots, cli):
    cli("rewrite", "--only", "test")
    run = cli("status", "--state=test=old.json")
    assert "prod  1         on 1.x\n" in run.out and run.out.endswith("\n  tf-migrate plan test\n")
    assert "test  1         rewritten  went ahead with --only; not applied yet" in run.out
    run = cli("status", "--state=test=new.json")
    assert "applied  went ahead with --only" in run.out and "tf-migrate rewrite" in run.out
    assert "can go" not in run.out


def test_only_a_state_shows_that_a_rewrite_is_applied(two_roots, cli):
    cli("rewrite")
    assert stages(cli("status", "--format=json")) == ["rewritten", "rewritten"]
    run = cli("status", "--format=json", "--state=prod=old.json", "--state=test=new.json")
    assert stages(run) == ["rewritten", "applied"]


def test_a_moved_block_can_go_once_every_root_that_runs_it_has_applied(two_roots, cli):
    cli("rewrite")
    for prod in (["--state=prod=old.json"], []):
        run = cli("status", "--state=test=new.json", *prod)
        assert "block (prod: " in run.out and "can go" not in run.out
    run = cli("status", "--state=prod=new.json", "--state=test=new.json")
    assert "note[handover-done]: the `moved` block of mongodbatlas_cluster.orders can go" in run.out
    assert "The migration is applied in every root" in run.out


def test_a_state_in_block_syntax_is_not_applied(two_roots, tree, cli):
    cli("rewrite")
    shards = [{"region_configs": [{"electable_specs": [{"node_count": 3}]}]}]
    tree.write({"old.json": state_of("mongodbatlas_advanced_cluster", replication_specs=shards)})
    assert stages(cli("status", "--format=json", "--state=prod=old.json"))[0] == "rewritten"


@needs("terraform")
def test_every_workspace_is_pulled_and_nothing_is_left_on_disk(tree, sh, cli):
    tree.write({"main.tf": BACKEND + OLD})
    sh(apply(".") + "terraform workspace new eu; terraform apply -auto-approve")
    before = states(tree)
    run = cli("status", "--pull-state", "--format=json")
    assert statuses(run) == [(".", "default", "applied"), (".", "eu", "applied")]
    assert states(tree) == before and not (tree.root / ".tf-migrate").exists()


@needs("terraform")
def test_a_state_that_cannot_be_pulled_stops_the_rewrite(tree, cli):
    tree.write({"main.tf": BACKEND + CLUSTER})
    run = cli("rewrite", "--pull-state", "--format=json")
    assert run.status == 2 and "mongodbatlas" in messages(run, "init-failed")[0]
    assert tree.read("main.tf") == BACKEND + CLUSTER


def test_an_empty_state_does_not_show_that_a_moved_block_can_go(two_roots, tree, cli):
    cli("rewrite")
    tree.write({"empty.json": '{"version": 4, "serial": 1, "resources": []}'})
    run = cli("status", "--state=prod=empty.json", "--state=test=new.json")
    assert "its state is empty" in run.out and "can go" not in run.out


def test_a_published_module_keeps_its_moved_block(two_roots, tree, cli):
    tree.write({"db/examples/README.md": ""})
    cli("rewrite")
    run = cli("status", "--state=prod=new.json", "--state=test=new.json")
    assert "callers in other repositories" in run.out and "can go" not in run.out


@pytest.mark.parametrize(
    ("stored", "stage"),
    [
        ("project_ip_whitelist", "rewritten"),
        ("project", "rewritten"),
        ("project_ip_access_list", "applied"),
    ],
)
def test_a_renamed_type_is_applied_once_it_is_imported(tree, cli, stored, stage):
    entry = 'resource "mongodbatlas_project_ip_whitelist" "orders" {\n'
    entry += '  project_id = "p1"\n  ip_address = "192.0.2.1"\n}\n'
    state = state_of(f"mongodbatlas_{stored}").replace("module.db", "")
    tree.write({"main.tf": BACKEND + entry, "state.json": state})
    cli("rewrite")
    assert stages(cli("status", "--format=json", "--state=state.json")) == [stage]


def test_each_unit_is_as_far_as_the_file_that_holds_its_constraint(tree, cli):
    settings = 'locals {\n  pins = read_terragrunt_config("pins.hcl")\n}\n'
    settings += generate(VERSIONS.replace("1.41", "${local.pins.locals.atlas}"))
    tree.write({".git/HEAD": "", "root.hcl": settings, "app/main.tf": OLD})
    for name, version in (("dev", "2.0"), ("prod", "1.41")):
        tree.write({f"{name}/pins.hcl": f'locals {{\n  atlas = "{version}"\n}}\n'})
        tree.write({f"{name}/terragrunt.hcl": unit("../app")})
    assert stages(cli("status", "--format=json")) == ["rewritten", "on-1.x"]


def test_a_root_with_no_resource_has_nothing_to_apply(tree, cli):
    tree.write({"main.tf": BACKEND + VERSIONS.replace("1.41", "2.0")})
    tree.write({"empty.json": '{"version": 4, "serial": 1, "resources": []}'})
    assert stages(cli("status", "--format=json", "--state=empty.json")) == ["applied"]
