"""A run on part of a checkout, and the roots that it leaves out."""

import subprocess
from pathlib import Path

import pytest

from tf_migrate import Options, rewrite
from tf_migrate.result import EntryKind
from tf_migrate.workspace.link.entries import Runners

from ..loading import load_groups
from ..samples import BROKEN, CLUSTER, SHARDED, UNRELATED, VERSIONS, adding, call, output
from ..terragrunt.layouts import INCLUDE, generate, unit

BACKEND = 'terraform {\n  backend "s3" {}\n}\n'
ON_2 = VERSIONS.replace("1.41", "2.0")
LOCK = 'provider "registry.example/mongodb/mongodbatlas" {\n  version = "1.41.1"\n}\n'
CALL = call("../modules/db")
FROM_FILE = 'generate "db" {\n  path = "db.tf"\n  contents = file("../modules/db/main.tf")\n}\n'
STACK = 'unit "db" {\n  source = "../.units/db"\n  path = "db"\n}\n'
BY_NAME = 'terraform {\n  source = "../../modules/${basename(get_terragrunt_dir())}"\n}\n'


@pytest.fixture
def checkout(tree):
    tree.write({".git/HEAD": "", "modules/db/main.tf": CLUSTER})
    return tree


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"prod/main.tf": VERSIONS + CALL}, 'prod, which requires provider "~> 1.41"'),
        ({"prod/main.tf": CALL, "prod/.terraform.lock.hcl": LOCK}, "prod, which is locked to"),
        ({"prod/main.tf": CALL, "modules/db/versions.tf": VERSIONS}, "prod, which requires"),
        ({"prod/main.tf": CALL + SHARDED}, "prod, which has mongodbatlas_advanced_cluster.events"),
        ({"prod/main.tf": CALL + BROKEN}, "prod, which cannot be read"),
        ({"prod/main.tf": b"# caf\xe9\n" + CALL.encode()}, "prod, which cannot be read"),
        ({".deploy/main.tf": VERSIONS + CALL}, ".deploy, which requires"),
        ({"prod/main.tf": VERSIONS + call("../app"), "app/main.tf": CALL}, "prod, which requires"),
        ({"prod/main.tf": VERSIONS + call("./x"), "prod/x": Path("../modules/db")}, "prod, which"),
        (
            {"prod/main.tf": call("../modules/${var.kind}"), "prod/a.tfvars": 'kind = "db"'},
            "prod, which cannot",
        ),
        (
            {"prod/terragrunt.hcl": FROM_FILE},
            "prod, which shares main.tf",
        ),
        (
            {
                "prod/terragrunt.hcl": generate(),
                "prod/db/terragrunt.hcl": "include {\n  path = find_in_parent_folders()\n}\n"
                + BY_NAME,
            },
            "prod/db, which requires",
        ),
        (
            {
                "prod/terragrunt.stack.hcl": STACK,
                ".units/db/terragrunt.hcl": generate()
                + 'terraform {\n  source = "${get_repo_root()}/modules/db"\n}\n',
            },
            "/db, which requires",
        ),
        ({"prod/db.tf": Path("../modules/db/main.tf")}, "prod, which shares main.tf"),
        (
            {
                "prod/main.tf.json": '{"module": {"a": {"source": "../modules/db"}}}',
                "prod/v.tf": VERSIONS,
            },
            "prod, which",
        ),
        ({"root.hcl": generate(), "prod/db/terragrunt.hcl": unit()}, "prod/db, which requires"),
        ({"root.hcl": generate() + BY_NAME, "prod/db/terragrunt.hcl": INCLUDE}, "prod/db, which"),
        ({"root.hcl": "", "prod/db/terragrunt.hcl": unit() + BROKEN}, "prod/db, which cannot"),
        (
            {"root.hcl": "", "prod/db/terragrunt.hcl": unit('${get_env("TOP")}/db')},
            "prod/db, which cannot",
        ),
        (
            {
                "root.hcl": generate(),
                "prod/db/terragrunt.hcl": unit(),
                "modules/db/state.tf": BACKEND,
            },
            "prod/db, which requires",
        ),
    ],
)
@pytest.mark.parametrize("how", ["paths", "exclude"])
def test_a_change_that_would_break_another_root_is_refused_with_its_name(
    checkout, files, said, how
):
    checkout.write(files)
    excluding = Options(exclude=("prod",))
    result = rewrite("modules") if how == "paths" else rewrite(options=excluding)
    (refusal,) = [each for each in result.findings if each.severity == "error"]
    assert not result.files
    assert refusal.name == "other-root" and said in refusal.message


@pytest.mark.parametrize(
    "files",
    [
        {"prod/main.tf": ON_2 + CALL},
        {"prod/main.tf": CALL},
        {
            "prod/main.tf": VERSIONS
            + 'module "a" {\n  source = "./a"\n}\nlocals {\n  source = lower("db")\n}\n'
        },
        {"prod/main.tf": VERSIONS + SHARDED + '# source = "../modules/db"\n'},
        {
            "prod/main.tf": VERSIONS + SHARDED + call("../modules/name"),
            "modules/name/main.tf": UNRELATED,
            "modules/db/name.tf": call("../name"),
        },
        {
            "root.hcl": generate(),
            "prod/db/terragrunt.hcl": unit("git::https://x.test/a/b.git//db?ref=v1"),
        },
    ],
)
def test_a_root_that_the_change_does_not_disturb_stops_nothing(checkout, files):
    checkout.write(files)
    result = rewrite("modules")
    assert [checkout.name(each.path) for each in result.files] == ["modules/db/main.tf"]
    assert all(each.severity == "note" for each in result.findings)


def test_an_example_is_only_warned_of(checkout):
    checkout.write({"examples/small/main.tf": VERSIONS + call("../../modules/db")})
    result = rewrite("modules")
    assert result.files and [f.name for f in result.findings if f.severity != "note"] == [
        "other-example"
    ]


def test_a_shared_terragrunt_file_changes_where_no_other_unit_takes_its_text(checkout):
    versions = 'locals {\n  atlas = { dev = "~> 1.41", prod = "~> 1.41" }\n}\n'
    versions += generate(
        VERSIONS.replace("~> 1.41", "${local.atlas[basename(get_terragrunt_dir())]}")
    )
    files = {f"{name}/terragrunt.hcl": INCLUDE for name in ("dev", "prod")}
    checkout.write({"root.hcl": versions, **files, "dev/main.tf": CLUSTER, "prod/main.tf": SHARDED})
    assert not rewrite(options=Options(exclude=("prod",)), write=True).has_errors
    assert '{ dev = "~> 2.0", prod = "~> 1.41" }' in checkout.read("root.hcl")

    checkout.write({"root.hcl": generate(), "dev/main.tf": CLUSTER})
    (refusal,) = rewrite(options=Options(exclude=("prod",))).findings
    assert "prod, which shares root.hcl" in refusal.message


def test_a_save_leaves_a_module_whose_callers_stay_behind(checkout, cli):
    checkout.write({"prod/main.tf": VERSIONS + CALL})
    saved = cli("rewrite", "-", "--stdin-filename", "modules/db/main.tf", stdin=CLUSTER)
    assert (saved.status, saved.out) == (0, CLUSTER)
    assert "run-in-terminal" in saved.err and f"`tf-migrate rewrite {checkout.root}`" in saved.err


def entries(tree, *paths, **choices):
    loaded = load_groups([Path(each) for each in paths or ["."]], ["mongodbatlas"], **choices)
    return {tree.name(entry.folder): entry for entry in loaded.entries}


def test_other_callers_of_a_called_module_are_loaded_only_when_asked_for(checkout):
    checkout.write({"dev/main.tf": CALL, "prod/main.tf": CALL})
    assert list(entries(checkout, "dev")) == ["dev"]
    found = entries(checkout, "dev", every_root=True)
    assert {name: entry.is_given for name, entry in found.items()} == {"dev": True, "prod": False}


def test_a_root_that_only_shares_a_helper_is_not_parsed_and_the_helper_stays(tree):
    helper = 'variable "of" {}\n' + output("var.of.srv_address")
    tree.write(
        {
            "helper/main.tf": helper,
            "db/main.tf": CLUSTER + adding(call("../helper"), "of = mongodbatlas_cluster.main"),
            "cache/main.tf": adding(call("../helper"), 'of = { srv_address = "a" }') + BROKEN,
        }
    )
    result = rewrite()
    assert not result.has_errors
    assert [tree.name(each.path) for each in result.files] == ["db/main.tf"]


def test_a_root_that_does_not_parse_is_still_listed(checkout):
    checkout.write({"dev/main.tf": CALL, "prod/main.tf": BACKEND + CALL + BROKEN})
    found = entries(checkout)
    assert {name: (entry.kind, entry.is_readable) for name, entry in found.items()} == {
        "dev": (EntryKind.ROOT, True),
        "prod": (EntryKind.ROOT, False),
    }


@pytest.mark.parametrize(
    ("ignored", "kind"), [("", EntryKind.ROOT), ("*.lock.hcl", EntryKind.LIBRARY)]
)
def test_a_lock_file_that_git_ignores_makes_no_root(tree, ignored, kind):
    tree.write(
        {
            "main.tf": CLUSTER + 'variable "name" {}\n',
            ".terraform.lock.hcl": LOCK,
            ".gitignore": ignored,
        }
    )
    subprocess.run(["git", "init", "-q"], check=True)
    assert entries(tree)["."].kind is kind


def test_workspaces_with_a_local_state_are_known(checkout):
    checkout.write(
        {
            "app/main.tf": CALL,
            **{f"app/terraform.tfstate.d/{n}/terraform.tfstate": "" for n in ("eu", "us")},
        }
    )
    assert entries(checkout)["app"].workspaces == ("eu", "us")


def test_each_terragrunt_file_is_run_by_the_units_that_read_it(checkout):
    root = 'locals {\n  env = read_terragrunt_config(find_in_parent_folders("env.hcl"))\n}\n'
    root += "inputs = local.env.locals\n"
    for name in ("dev", "prod"):
        checkout.write({f"{name}/env.hcl": "locals {}\n", f"{name}/db/terragrunt.hcl": unit()})
    checkout.write({"root.hcl": root})
    (group,) = load_groups([Path("dev"), Path("modules")], ["mongodbatlas"]).groups

    def running(name):
        return [checkout.name(entry.folder) for entry in Runners(group).of_file(Path(name))]

    assert running("dev/env.hcl") == ["dev/db"]
    assert running("root.hcl") == running("modules/db/main.tf") == ["dev/db", "prod/db"]
