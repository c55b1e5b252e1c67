"""examples/company goes from provider 1.x to plans that hold only moves, in two commands."""

import json
import shutil

import pytest

from .company import EXAMPLE, INSTALLED, Company, deployed_company
from .plans import Plan
from .workspace import Workspace

CLUSTERS = {"envs/prod": 3, "envs/staging": 1, "live/reports/cluster": 1, "live/reports/backup": 0}
CLUSTERS["apps/storefront"] = 0


@pytest.fixture
def company(toolchain, cli_settings, pytestconfig, tmp_path):
    cache = pytestconfig.cache.mkdir("provider-deployments")
    return deployed_company(toolchain, cli_settings, cache, tmp_path / "company")


def test_two_commands_lead_to_plans_that_only_move(company):
    atlas, states = company.contents("atlas.json"), company.contents("*.tfstate")
    locks = company.contents(".terraform.lock.hcl")

    company.report("rewrite", ".", "--pull-state")
    assert company.contents(".terraform.lock.hcl") == locks
    company.workspace.provider = 2
    planned = company.report("plan", ".", "--fix")

    assert {root["path"]: root["clusters"] for root in planned["roots"]} == CLUSTERS
    assert [name for name in planned["files"] if "lock" not in name] == [
        "envs/prod/terraform.tfvars"
    ]
    assert company.contents("*.tfstate") == states
    for root in planned["roots"]:
        shown = company.shell(root["command"].replace(" apply ", " show -json "))
        plan = Plan(json.loads(shown))
        assert (plan.summary(), len(plan.moves)) == ([], root["clusters"])
        company.shell(root["command"])

    assert company.contents("atlas.json") == atlas
    company.run(list(CLUSTERS), "plan", "-detailed-exitcode")
    status = company.report("status", ".", "--pull-state")
    assert {root["status"] for root in status["roots"]} == {"applied"}
    assert {(each["name"], each["path"]) for each in status["findings"]} == {
        ("handover-done", "envs/prod/main.tf"),
        ("handover-done", "modules/cluster/main.tf"),
    }


def test_the_modules_own_tests_pass_before_and_after(cli_settings, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "company", ignore=INSTALLED)
    company = Company(Workspace(tmp_path / "company", cli_settings))
    test = "cd modules/cluster && terraform init -upgrade && terraform test"
    assert "2 passed, 0 failed" in company.shell(test)
    company.report("rewrite", ".")
    company.workspace.provider = 2
    assert "2 passed, 0 failed" in company.shell(test)
