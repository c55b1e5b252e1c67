import json
import subprocess

import pytest

from tf_migrate import Options, rewrite

from ..samples import CLUSTER, adding

TARGET = "terraform apply -target=module.db.mongodbatlas_cluster.main\n"


@pytest.fixture
def leftovers(tree):
    def run(files, *paths, **keywords):
        tree.write({"main.tf": CLUSTER, **files})
        return {
            f"{tree.name(each.location.path)}:{each.location.line}": each
            for each in rewrite(*paths, **keywords).findings
            if each.name.startswith("leftover-")
        }

    return run


def test_policies_and_scripts_are_warnings_and_prose_is_a_note(tree, leftovers):
    files = {
        "policy/backup.rego": '\nr.type == "mongodbatlas_cluster"\n',
        ".github/workflows/deploy.yml": f"# mongodbatlas_cluster\nrun: {TARGET}",
        "deploy.ps1": TARGET.encode("utf-8-sig"),
        "README.md": "See `mongodbatlas_cluster.example`.\r\n",
    }
    found = leftovers(files, write=True)
    assert {place: each.severity for place, each in found.items()} == {
        ".github/workflows/deploy.yml:1": "note",
        ".github/workflows/deploy.yml:2": "warning",
        "README.md:1": "note",
        "deploy.ps1:1": "warning",
        "policy/backup.rego:2": "warning",
    }
    assert found["deploy.ps1:1"].message.startswith(
        "mongodbatlas_cluster.main becomes mongodbatlas_advanced_cluster.main"
    )
    assert "stop checking" in found["policy/backup.rego:2"].message
    assert tree.read("README.md") == files["README.md"]
    assert not rewrite().findings


def test_what_is_not_a_leftover(leftovers):
    stuck = adding(CLUSTER, "colour = 1").replace('"main"', '"stuck"')
    state = json.dumps({"version": 4, "terraform_version": "1.9.0", "type": "mongodbatlas_cluster"})
    files = {
        "other/main.tf": stuck,
        "a.sh": "mongodbatlas_cluster_outage_simulation.a my_mongodbatlas_cluster\n"
        "mongodbatlas_cluster.stuck\n",
        "tool": b"\0mongodbatlas_cluster",
        "prod.tfstate.backup": TARGET,
        "pulled.json": state,
        ".terraform/modules/db/README.md": TARGET,
        "vendor/run.sh": TARGET,
    }
    assert leftovers(files, options=Options(exclude=("vendor",))) == {}


def test_what_git_ignores_is_skipped(leftovers):
    subprocess.run(["git", "init", "-q"], check=True)
    names = ["a.out", "keep.out", "build/a.sh", "top.sh", "x/top.sh", "x/own.sh", "x/build"]
    files = {f"infra/{name}": TARGET for name in [*names, "private.sh"]}
    files |= {
        "infra/main.tf": CLUSTER,
        ".git/info/exclude": "private.sh\n",
        ".gitignore": "# x/top.sh\r\n*.out\r\n!keep.out\r\nbuild/\r\n/infra/top.sh\r\n",
        "infra/x/.gitignore": "own.sh",
    }
    assert set(leftovers(files, "infra")) == {
        "infra/keep.out:1",
        "infra/x/top.sh:1",
        "infra/x/build:1",
    }


def test_a_script_that_git_brings_back_or_tracks_is_searched(tree, leftovers):
    tree.write({"old/run.sh": TARGET})
    subprocess.run("git init -q && git add old", shell=True, check=True)
    files = {f"ci/{name}.sh": TARGET for name in ("deploy", "scratch")}
    found = leftovers({**files, ".gitignore": "ci/**\n!ci/deploy.sh\nold/\n"})
    assert sorted(found) == ["ci/deploy.sh:1", "old/run.sh:1"]


def test_a_file_full_of_mentions_is_cut_short(leftovers):
    found = leftovers({"all.sh": TARGET * 50})
    assert len(found) == 20 and found["all.sh:20"].message.endswith("(and 30 more below)")


def test_a_test_in_another_test_directory_is_a_leftover(leftovers):
    test = 'run "a" {\n  expect_failures = [mongodbatlas_cluster.main]\n}\n'
    found = leftovers({f"{folder}/a.tftest.hcl": test for folder in ("tests", "tests/unit", "qa")})
    assert sorted(found) == ["qa/a.tftest.hcl:2", "tests/unit/a.tftest.hcl:2"]
