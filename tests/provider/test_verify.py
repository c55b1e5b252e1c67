"""`tf-migrate verify` on plans from the real provider, and the plan that follows `--fix`."""

import json
import shutil

import pytest

from .test_fixtures import FIXTURES, PLANS
from .workspace import PLAN_FILE

REMOVED = (
    "removed {\n  from = mongodbatlas_cluster.orders\n  lifecycle {\n    destroy = %s\n  }\n}\n"
)


def verify(workspace, *flags, planning=()):
    """Plans, and returns the exit status of `verify` with the names of its errors."""
    workspace.run("plan", f"-out={PLAN_FILE}", *planning)
    (workspace.folder / "plan.json").write_text(workspace.run("show", "-json", PLAN_FILE))
    done = workspace.tf_migrate("verify", "plan.json", "--format=json", *flags)
    findings = json.loads(done.stdout)["findings"]
    return done.returncode, {each["name"] for each in findings if each["severity"] == "error"}


@pytest.fixture
def migrated(deployed):
    """A deployed shape under the configuration of one of the recorded plans."""

    def prepare(name):
        shape, target = PLANS[name]
        workspace = deployed(shape)
        shutil.copy(FIXTURES / name / "main.tf", workspace.folder)
        workspace.edit("root.tf", "~> 1.15", f"~> {target}.0")
        workspace.init(provider=target)
        return workspace

    return prepare


@pytest.mark.parametrize(
    "name",
    [
        "moves-only",
        "sensitive-only",
        "import-and-forget",
        "import-state-only-arguments",
        "regrouping",
    ],
)
def test_applying_a_plan_that_passes_leaves_the_hardware_alone(migrated, name):
    workspace = migrated(name)
    assert verify(workspace) == (0, set())

    before = hardware(workspace)
    workspace.apply()
    assert hardware(workspace) == before
    assert workspace.plan().summary() == []


def changes(workspace):
    """Target 1 forgets the old address, and imports the new one."""
    return [line for line in workspace.plan().summary() if not line.startswith("forget ")]


def hardware(workspace):
    with workspace.atlas() as project:
        return [cluster["replicationSpecs"] for cluster in project.clusters.values()]


@pytest.mark.parametrize(
    "name, error",
    [
        ("zone-order", "plan-reorders-zones"),
        ("region-order", "plan-reorders-regions"),
        ("auto-scaled", "plan-undoes-scaling"),
        ("empty-tags", "plan-changes-cluster"),
        ("limits-without-scaling", "plan-changes-cluster"),
        ("short-version", "plan-changes-cluster"),
        ("zone-name-default", "plan-changes-cluster"),
        ("zone-name-guessed", "plan-changes-cluster"),
    ],
)
def test_the_plan_after_a_fix_is_empty(migrated, name, error):
    workspace = migrated(name)
    status, errors = verify(workspace, "--fix")
    assert (status, errors - {"plan-changes-output"}) == (1, {error})

    assert changes(workspace) == []
    assert verify(workspace) == (0, set())


def test_a_shard_that_the_code_drops_comes_back_only_if_it_is_adopted(migrated):
    workspace = migrated("dropped-shard")
    written = (workspace.folder / "main.tf").read_text()
    assert verify(workspace, "--fix") == (1, {"plan-changes-shards"})
    assert (workspace.folder / "main.tf").read_text() == written

    verify(workspace, "--fix", "--adopt=mongodbatlas_advanced_cluster.carts")
    assert changes(workspace) == []


def test_a_fix_makes_regrouping_harmless_after_auto_scaling(migrated):
    workspace = migrated("regrouping-auto-scaled")
    assert verify(workspace, "--fix") == (1, {"plan-undoes-scaling"})
    assert verify(workspace) == (0, set())


@pytest.mark.parametrize("shards", ["dynamic", "repeat"])
@pytest.mark.parametrize("target", [1, 2])
def test_rewritten_zones_are_put_in_order_with_their_comments(deployed, target, shards):
    workspace = deployed("zones")
    first = '  replication_specs {\n    zone_name  = "Europe"'
    workspace.edit("main.tf", first, f"  # Stays in the EU\n{first}")
    workspace.rewrite(target, f"--shards={shards}")
    workspace.init(provider=target)

    assert verify(workspace, "--fix") == (1, {"plan-reorders-zones"})

    assert changes(workspace) == []
    text = (workspace.folder / "main.tf").read_text()
    landmarks = ['"Asia"', '"America"', "# Stays in the EU", '"Europe"']
    assert sorted(landmarks, key=text.index) == landmarks


def test_readers_and_ignored_paths_follow_their_zone(migrated):
    workspace = migrated("zone-order")
    size = "replication_specs[3].region_configs[0].electable_specs.instance_size"
    asia = (workspace.folder / "main.tf").read_text().rindex('"M30"')
    text = (workspace.folder / "main.tf").read_text()
    text = text[:asia] + text[asia:].replace('"M30"', '"M10"')
    text = text.replace(
        "  ]\n}\n", f"  ]\n  lifecycle {{\n    ignore_changes = [{size}]\n  }}\n}}\n"
    )
    reader = "mongodbatlas_advanced_cluster.world.replication_specs[3].zone_name"
    (workspace.folder / "main.tf").write_text(f'{text}output "asia" {{\n  value = {reader}\n}}\n')

    assert verify(workspace, "--fix") == (1, {"plan-reorders-zones"})

    assert workspace.plan().summary() == ["output asia: None -> 'Asia'"]
    assert '"M10"' in (workspace.folder / "main.tf").read_text()


def test_the_default_zone_name_on_the_old_resource(deployed):
    workspace = deployed("no-replication-specs")
    block = """cluster_type = "REPLICASET"
  replication_specs {
    num_shards = 1
    regions_config {
      region_name     = "EU_CENTRAL_1"
      priority        = 7
      electable_nodes = 3
    }
  }
  provider_region_name"""
    workspace.edit("main.tf", "provider_region_name", block)
    workspace.init(provider=1)

    assert verify(workspace, "--fix") == (1, {"plan-changes-cluster"})
    assert workspace.plan().summary() == []


@pytest.mark.parametrize(
    "planning, error",
    [
        (["-replace=mongodbatlas_advanced_cluster.orders"], "plan-replaces-cluster"),
        (["-destroy"], "plan-destroys-cluster"),
    ],
)
def test_a_good_configuration_planned_badly(migrated, planning, error):
    status, errors = verify(migrated("moves-only"), planning=planning)
    assert (status, errors - {"plan-changes-output"}) == (1, {error})


@pytest.mark.parametrize("flag", ["-refresh-only", "-target=terraform_data.other"])
def test_a_plan_that_leaves_the_cluster_out(deployed, flag):
    workspace = deployed("replica-set")
    workspace.init(provider=1)
    assert verify(workspace, planning=[flag]) == (1, {"plan-incomplete"})


def test_a_missing_move(migrated):
    status, errors = verify(migrated("missing-moved"), "--fix")
    assert status == 1 and "plan-destroys-cluster" in errors


@pytest.mark.parametrize(
    "destroy, error", [("false", "plan-forgets-cluster"), ("true", "plan-destroys-cluster")]
)
def test_a_removal_without_an_import(deployed, destroy, error):
    workspace = deployed("replica-set")
    (workspace.folder / "main.tf").write_text(REMOVED % destroy)
    workspace.init(provider=1)
    status, errors = verify(workspace)
    assert (status, errors - {"plan-changes-output"}) == (1, {error})


def test_what_terraform_gives_besides_the_json_plan(migrated):
    workspace = migrated("moves-only")
    outputs = {
        "human-readable": workspace.run("plan", f"-out={PLAN_FILE}"),
        "stream of log lines": workspace.run("plan", "-json"),
        "a state, not a plan": workspace.run("state", "pull"),
    }
    assert "binary plan" in workspace.tf_migrate("verify", PLAN_FILE).stdout
    for cause, text in outputs.items():
        (workspace.folder / "plan.json").write_text(text)
        done = workspace.tf_migrate("verify", "plan.json")
        assert done.returncode == 2 and cause in done.stdout
