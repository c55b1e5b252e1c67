"""examples/company goes from provider 1.x to plans that hold only moves, in two commands."""

import json
import shutil

import pytest

from .company import EXAMPLE, INSTALLED, READERS, Company, deployed_company
from .plans import Plan
from .workspace import Workspace

CLUSTERS = {"envs/prod": 3, "envs/staging": 1, "live/reports/cluster": 1, "live/reports/backup": 0}


@pytest.fixture
def company(toolchain, cli_settings, pytestconfig, tmp_path):
    cache = pytestconfig.cache.mkdir("provider-deployments")
    return deployed_company(toolchain, cli_settings, cache, tmp_path / "company")


def report(company, *arguments):
    done = company.tf_migrate(*arguments, "--format=json")
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def shell(company, command):
    done = company.shell(command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def contents(company, pattern):
    paths = company.folder.rglob(pattern)
    return {path: path.read_bytes() for path in paths if ".terra" not in str(path.parent)}


def test_two_commands_lead_to_plans_that_only_move(company):
    atlas, states = contents(company, "atlas.json"), contents(company, "*.tfstate")
    locks = contents(company, ".terraform.lock.hcl")

    report(company, "rewrite", ".", "--pull-state")
    assert contents(company, ".terraform.lock.hcl") == locks
    company.workspace.provider = 2
    planned = report(company, "plan", ".", "--fix")

    assert {root["path"]: root["clusters"] for root in planned["roots"]} == CLUSTERS
    assert [name for name in planned["files"] if "lock" not in name] == [
        "envs/prod/terraform.tfvars"
    ]
    assert contents(company, "*.tfstate") == states
    for root in planned["roots"]:
        shown = shell(company, root["command"].replace(" apply ", " show -json "))
        plan = Plan(json.loads(shown))
        assert (plan.summary(), len(plan.moves)) == ([], root["clusters"])
        shell(company, root["command"])

    assert contents(company, "atlas.json") == atlas
    company.run(READERS[:1], "init")
    company.run([*CLUSTERS, READERS[0]], "plan", "-detailed-exitcode")
    status = report(company, "status", ".", "--pull-state")
    assert {root["status"] for root in status["roots"]} == {"applied"}
    assert {(each["name"], each["path"]) for each in status["findings"]} == {
        ("handover-done", "envs/prod/main.tf"),
        ("handover-done", "modules/cluster/main.tf"),
    }


def test_the_modules_own_tests_pass_before_and_after(cli_settings, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "company", ignore=INSTALLED)
    company = Company(Workspace(tmp_path / "company", cli_settings))
    test = "cd modules/cluster && terraform init -upgrade && terraform test"
    assert "2 passed, 0 failed" in shell(company, test)
    report(company, "rewrite", ".")
    company.workspace.provider = 2
    assert "2 passed, 0 failed" in shell(company, test)
