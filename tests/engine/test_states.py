"""Which modules a state reaches, and the settings of roots."""

from argparse import Namespace
from pathlib import Path

import pytest

from tf_migrate import UsageError, migration
from tf_migrate.cli.rewrite_states import given_states
from tf_migrate.options import RootSettings
from tf_migrate.terraform.config.module import Outcome

from ..samples import CLUSTER, call

STATE = '{"version": 4, "terraform_version": "1.9.0", "lineage": "l", "serial": 1, "resources": []}'
ROOTS = """\
[[roots]]
path = "prod"
workspaces = ["eu", "us"]
var-files = ["../vars/{workspace}.tfvars"]

[[roots]]
path = "./prod/"
backend-config = ["key=dr"]
"""


@pytest.fixture
def counts(tree):
    tree.write({"db/main.tf": CLUSTER, "a": STATE, "x=y": STATE})
    tree.write({"env=dev/main.tf": call("../db"), "prod/main.tf": call("../db")})
    tree.write({"unit/terragrunt.hcl": 'terraform {\n  source = "../db"\n}\n'})

    def run(*words, paths=(".",)):
        found = {}

        def step(modules):
            found.update({tree.name(m.folder): len(m.states) for m in modules if m.states})
            return Outcome()

        states, _ = given_states(Namespace(state=words))
        migration.run(step, list(map(Path, paths)), migration.Settings(), states=states)
        return found

    return run


def test_each_root_gets_its_own(counts):
    assert counts("prod=a", "prod/=x=y", "env=dev=a") == {"prod": 2, "env=dev": 1}


def test_that_of_a_unit_reaches_the_module_that_it_runs(counts):
    assert counts("unit=a")["db"] == 1


def test_without_a_root_it_goes_to_the_one_that_is_named(counts):
    assert counts("x=y", paths=["prod", "."]) == {"prod": 1}


@pytest.mark.parametrize(
    ("word", "paths", "cause"),
    [
        ("a", ["."], "hold 3, such as env=dev and prod; name the one"),
        ("prd=a", ["."], "'prd' is not a root module"),
        (".=a", ["."], "'.' is not a root module"),
        ("prod=b", ["."], "No such file"),
        ("prod=a", ["db"], "prod is outside the PATHs"),
    ],
)
def test_a_state_that_has_no_place_is_refused(counts, word, paths, cause):
    with pytest.raises(UsageError, match=cause):
        counts(word, paths=paths)


def test_the_settings_of_a_root(tree):
    tree.write({".tf-migrate.toml": ROOTS})
    settings, root = migration.Settings(), tree.root / "prod"
    assert settings.roots(root) == [
        RootSettings(("eu", "us"), ("../vars/{workspace}.tfvars",)),
        RootSettings(backend_config=("key=dr",)),
    ]
    assert list(map(tree.name, settings.var_files(root))) == ["vars/eu.tfvars", "vars/us.tfvars"]
    assert settings.roots(root / "child") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROOTS + 'workspace = ["a"]', ":9: unknown key 'workspace'; the nearest is 'workspaces'"),
        (ROOTS + 'workspaces = "a"', ":9: workspaces must be a list of strings"),
        (ROOTS + "target = 1", ":9: target must stand above the first"),
        (ROOTS + "[[roots]]", ":9: a root needs path"),
        ('[roots]\npath = "a"', ":1: write each root under"),
        ("on-save = true", ':1: on-save must be "file" or "module"'),
    ],
)
def test_faulty_settings_give_their_line(tree, text, cause):
    tree.write({".tf-migrate.toml": text})
    with pytest.raises(UsageError, match=cause):
        migration.Settings().roots(tree.root)
