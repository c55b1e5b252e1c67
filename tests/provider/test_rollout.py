"""examples/company migrates one environment at a time, is tidied, and grows by a shard."""

import shutil

import pytest

from .company import PRODUCERS, READERS, deployed_company

ROOTS = (*PRODUCERS, *READERS)
# The second leaves a unit on 1.x that takes its constraint from the same root.hcl.
STAGES = ("envs/staging", "live/reports/cluster")


@pytest.fixture
def checkout(toolchain, cli_settings, pytestconfig, tmp_path):
    def copy(name):
        cache = pytestconfig.cache.mkdir("provider-deployments")
        company = deployed_company(toolchain, cli_settings, cache, tmp_path / name / "company")
        company.offer_both_providers()
        company.shell("git init -q")
        return company

    return copy


def migrate(company, only=None):
    company.report("rewrite", ".", *(["--only", only] if only else []), "--pull-state")
    for root in company.report("plan", only or ".", "--fix")["roots"]:
        assert root["status"] in ("safe", "no-cluster")
        company.shell(root["command"])


def stages(company):
    return {
        each["path"]: each["status"] for each in company.report("status", "--pull-state")["roots"]
    }


def code(company):
    ignored = ("atlas.json", ".tfstate", ".tfstate.backup")
    files = company.contents("*").items()
    return {n: text for n, text in files if not n.endswith(ignored) and not n.startswith(".git/")}


def plan_nothing_in_a_fresh_clone(company, roots):
    for root in ROOTS:
        for name in (".terraform", ".terragrunt-cache"):
            shutil.rmtree(company.folder / root / name, ignore_errors=True)
    for root in roots:  # In order, since a unit also initialises the one that it depends on.
        company.run([root], "init")
    company.run(roots, "plan", "-detailed-exitcode")


def in_one_step(company):
    migrate(company)
    company.report("tidy", "--pull-state")
    return code(company)


def shard_sizes(company, name):
    with company.workspace.atlas() as project:
        shards = project.clusters[name]["replicationSpecs"]
    specs = (shard["regionConfigs"][0]["electableSpecs"] for shard in shards)
    return [(each["instanceSize"], each["diskSizeGB"]) for each in specs]


def test_three_stages_tidy_and_an_added_shard_need_no_hand_edit(checkout):
    company = checkout("staged")
    atlas = company.contents("atlas.json")

    for count, stage in enumerate(STAGES, 1):
        waiting = [root for root in ROOTS if root not in STAGES[:count]]
        before = {root: company.contents(f"{root}/*") for root in waiting}
        migrate(company, stage)
        assert {root: company.contents(f"{root}/*") for root in waiting} == before
        plan_nothing_in_a_fresh_clone(company, waiting)
        assert {root for root, at in stages(company).items() if at == "on-1.x"} == set(waiting)
    migrate(company)
    assert set(stages(company).values()) == {"applied"}

    assert company.report("tidy", "--pull-state")["files"]
    assert not any(b"moved {" in text for text in code(company).values())
    assert not company.contents("*.tfplan")
    plan_nothing_in_a_fresh_clone(company, ROOTS)
    assert company.contents("atlas.json") == atlas
    assert code(company) == in_one_step(checkout("at-once"))

    company.variables["TF_VAR_event_shards"] = "7"
    company.workspace.edit("live/reports/cluster/terragrunt.hcl", "shards = 2", "shards = 3")
    roots = company.report("plan", ".", "--fix", exits=(1,))["roots"]
    growing = {each["path"]: each["command"] for each in roots if " show " in each["command"]}
    assert list(growing) == ["envs/prod", "live/reports/cluster"]
    applies = (command.replace(" show ", " apply ") for command in growing.values())
    company.shell("".join(f"{each} & " for each in applies) + "wait")
    assert shard_sizes(company, "events") == [("M50", 200)] * 7
    assert shard_sizes(company, "reports") == [("M40", 80)] * 3
    company.run(ROOTS, "plan", "-detailed-exitcode")
