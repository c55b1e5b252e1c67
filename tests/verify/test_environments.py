"""Several plans that share source are judged together."""

import json

import pytest

from tf_migrate.verify.run import PlannedRoot, verify_plans

from .plans import change, cluster, moved, plan
from .sources import ADDRESS, resource
from .test_fix_inputs import GIVEN, RIGHT, SWAPPED, WRONG, module, swap

CALL = 'module "db" {\n  source = "../db"\n}\n'
SHARED = {"db/main.tf": resource("paused = true"), "dev/main.tf": CALL, "prod/main.tf": CALL}
IN_ORDER = plan(change(*[SWAPPED[1]] * 2), variables={"zones": {"value": GIVEN}})


def pausing(live):
    return plan(change(cluster(paused=live), cluster(paused=True), module="module.db"))


@pytest.fixture
def together(tree):
    """Each root is its folder, its plan and any var files."""

    def run(files, *roots, **options):
        tree.write(files)
        planned = [
            PlannedRoot(
                tree.root / name,
                document and json.dumps(document).encode(),
                tree.root / name,
                tuple(tree.root / name / file for file in var_files),
                label=name,
            )
            for name, document, *var_files in roots
        ]
        return verify_plans(
            planned, [tree.root], adopt=[f"module.db.{ADDRESS}"], fix=True, write=True, **options
        )

    return run


def messages(verified):
    return "\n".join(finding.message for finding in verified.result.findings)


def test_an_edit_that_every_environment_needs(together, tree):
    verified = together(SHARED, ("dev", pausing(False)), ("prod", pausing(False)))
    assert tree.read("db/main.tf") == resource("paused = false")
    assert [(each.status, each.clusters, each.is_stale) for each in verified.plans] == [
        ("changes-cluster", 1, True)
    ] * 2


@pytest.mark.parametrize(
    ("value", "edited"), [("true", []), ("local.paused", []), ("var.paused", ["dev"])]
)
def test_what_one_cluster_has_stays_out_of_a_copy_that_others_will_run(together, value, edited):
    inputs = 'variable "paused" {\n  default = true\n}\nlocals {\n  paused = true\n}\n'
    files = {"db/main.tf": inputs + resource(f"paused = {value}"), "dev/main.tf": CALL}
    verified = together(files | {"db/.tf-migrate-copy.json": ""}, ("dev", pausing(False)))
    assert [file.path.parent.name for file in verified.result.files] == edited
    assert ("will run this copy too" in messages(verified)) == (not edited)


@pytest.mark.parametrize(
    "other, status, reason",
    [
        (pausing(True), "safe", "in prod shares this code, and needs another value"),
        (None, "unverified", "prod shares this code, and has no plan"),
        ({"format_version": "1.2", "errored": True}, "unverified", "has no plan"),
        ({**pausing(False), "complete": False}, "changes-cluster", "may leave out"),
    ],
)
def test_an_edit_that_another_environment_rules_out(together, other, status, reason):
    verified = together(SHARED, ("dev", pausing(False)), ("prod", other))
    assert (verified.result.files, verified.plans[1].status) == ([], status)
    assert reason in messages(verified)


def test_each_workspace_has_its_own_file(together, tree):
    files = {"main.tf": module(), **dict.fromkeys(("a.tfvars", "b.tfvars"), f"zones = {WRONG}\n")}
    verified = together(files, (".", IN_ORDER, "a.tfvars"), (".", swap(), "b.tfvars"))
    assert [change.path.name for change in verified.result.files] == ["b.tfvars"]
    assert [each.is_stale for each in verified.plans] == [False, True]


UNIT = 'terraform {\n  source = "../db"\n}\n'
INCLUDING = UNIT + 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n'
INPUTS = "inputs = {\n  zones = %s\n}\n"
UNITS = {
    "db/main.tf": module(),
    "root.hcl": INPUTS % WRONG,
    "dev/terragrunt.hcl": INCLUDING,
    "prod/terragrunt.hcl": INCLUDING,
}


def test_the_input_of_one_unit(together, tree):
    files = {**UNITS, "prod/terragrunt.hcl": INCLUDING + INPUTS % WRONG}
    verified = together(files, ("dev", IN_ORDER), ("prod", swap()))
    assert tree.read("prod/terragrunt.hcl") == INCLUDING + INPUTS % RIGHT, messages(verified)
    assert [each.is_stale for each in verified.plans] == [False, True]


@pytest.mark.parametrize("other, expected", [(swap(), RIGHT), (IN_ORDER, WRONG), (None, WRONG)])
def test_an_input_that_units_include(together, tree, other, expected):
    verified = together(UNITS, ("dev", other), ("prod", swap()))
    assert tree.read("root.hcl") == INPUTS % expected, messages(verified)
    assert [each.is_stale for each in verified.plans] == [expected == RIGHT] * 2


def test_an_accepted_address_need_match_in_one_plan_only(together):
    changing = {**pausing(True), "output_changes": {"o": {"actions": ["delete"], "before": 1}}}
    roots = ("dev", pausing(True)), ("prod", changing)
    verified = together(SHARED, *roots, accept=["output.o", "output.p"])
    assert ([each.status for each in verified.plans], verified.unused) == (
        ["safe"] * 2,
        ["output.p"],
    )


def test_a_root_that_does_not_parse_stops_no_other(together):
    files = {**SHARED, "prod/main.tf": "resource {{"}
    verified = together(files, ("dev", pausing(True)), ("prod", pausing(True)))
    assert [each.status for each in verified.plans] == ["safe", "unverified"]


def test_each_error_names_its_root(together):
    document = plan(change(None, {}, "create", type="other", module="module.db"))
    text = messages(together(SHARED, ("dev", document), ("prod", document)))
    assert all(f"In {name}: module.db.other.db is created." in text for name in ("dev", "prod"))


def test_one_unit_from_the_command_line(cli, tree):
    tree.write({**UNITS, "prod/terragrunt.hcl": UNIT + INPUTS % WRONG})
    run = cli("verify", "-", "prod", "--fix", stdin=json.dumps(swap()))
    assert tree.read("prod/terragrunt.hcl") == UNIT + INPUTS % RIGHT, run.out
    assert "db/main.tf:2" in run.out and "terragrunt --working-dir=prod plan" in run.out


def test_an_included_input_is_left_to_a_run_that_sees_every_unit(cli, tree):
    tree.write(UNITS)
    run = cli("verify", "-", "prod", "--fix", stdin=json.dumps(swap()))
    assert tree.read("root.hcl") == INPUTS % WRONG and "outside the given paths" in run.out


@pytest.mark.parametrize("planned, is_edited", [("a", False), ("ab", True)])
def test_every_var_file_of_a_root_needs_a_plan(together, planned, is_edited):
    versions = [cluster(mongo_db_major_version=each) for each in ("7.0", "7")]
    files = {f"{name}.tfvars": f'env = "{name}"\n' for name in "ab"}
    files["main.tf"] = resource("mongo_db_major_version = var.v")
    roots = [
        (".", plan(moved(*versions), variables={"env": {"value": name}}), f"{name}.tfvars")
        for name in planned
    ]
    assert bool(together(files, *roots).result.files) == is_edited
