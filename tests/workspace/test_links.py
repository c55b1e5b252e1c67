"""Remote state, remote modules, twins, and callers beyond the given paths."""

import json
from pathlib import Path

import pytest

import tf_migrate
from tf_migrate.terraform.config.declarations import declare

from ..loading import load_groups
from ..samples import BROKEN, CLUSTER, READER, UNRELATED, VERSIONS, adding, call, output
from ..terragrunt.layouts import DATABASE


@pytest.fixture
def load(tree):
    """The modules that were loaded, by folder."""

    def run(files, path="."):
        tree.write(files)
        groups = load_groups([Path(path)], ["mongodbatlas"]).groups
        return {tree.name(m.source.folder): m for group in groups for m in declare(group)}

    return run


def backend(kind, settings):
    header = "cloud" if kind == "cloud" else f'backend "{kind}"'
    return f"terraform {{\n  {header} {{\n{settings}\n  }}\n}}\n"


def remote_state(kind, config):
    header = f'data "terraform_remote_state" "db" {{\n  backend = "{kind}"\n'
    return f"{header}  config = {{\n{config}\n}}\n}}\n"


S3 = 'bucket = "states"\nkey = "prod/db.tfstate"'
CLOUD = backend("cloud", 'organization = "acme"\nworkspaces {\nname = "db"\n}')
READS_NAME = output("data.terraform_remote_state.db.outputs.cluster_name")
SAME = {
    "s3": S3,
    "gcs": 'bucket = "states"\nprefix = "db"',
    "azurerm": 'storage_account_name = "a"\ncontainer_name = "b"\nkey = "db"',
    "http": 'address = "https://states.example/db"',
    "consul": 'path = "states/db"',
}


@pytest.mark.parametrize(
    ("kept", "read", "is_sure"),
    [
        *((backend(kind, text), remote_state(kind, text), True) for kind, text in SAME.items()),
        ("", remote_state("local", 'path = "${path.module}/../db/terraform.tfstate"'), True),
        (backend("local", 'path = "../a.json"'), remote_state("local", 'path = "../a.json"'), True),
        (CLOUD, remote_state("remote", 'organization = "acme"\nworkspaces = {name = "db"}'), True),
        (CLOUD, 'data "tfe_outputs" "db" {\norganization = "acme"\nworkspace = "db"\n}\n', True),
        (
            backend("s3", S3),
            remote_state("s3", S3.replace("prod", "${local.env}")) + 'locals { env = "prod" }\n',
            True,
        ),
        (backend("s3", S3), remote_state("s3", 'key = "${var.env}/db.tfstate"'), False),
        (backend("s3", S3), remote_state("s3", 'key = "env:/eu/prod/db.tfstate"'), False),
        (backend("s3", ""), remote_state("s3", S3) + READS_NAME, False),
    ],
)
def test_a_reader_is_matched_to_the_root_that_writes_its_state(load, kept, read, is_sure):
    modules = load({"db/main.tf": kept + CLUSTER + READER, "app/main.tf": read})
    (reader,) = modules["app"].all("data")
    assert (reader.producers, reader.may_read_others) == ([modules["db"]], not is_sure)
    assert modules["db"].state_readers == [reader]
    assert modules["db"].source.provider_group != modules["app"].source.provider_group
    assert modules["app"].source.upstream == ([modules["db"].source.folder] if is_sure else [])


@pytest.mark.parametrize(
    ("kept", "read"),
    [
        (backend("s3", S3), remote_state("s3", S3.replace("states", "other"))),
        (backend("s3", S3), remote_state("s3", 'key = "${var.env}/vpc.tfstate"')),
        (backend("s3", S3), remote_state("gcs", 'bucket = "states"')),
        (backend("s3", ""), remote_state("s3", S3) + READS_NAME.replace("cluster_name", "vpc")),
    ],
)
def test_a_reader_of_another_state_is_not_loaded(load, kept, read):
    assert list(load({"db/main.tf": kept + CLUSTER + READER, "app/main.tf": read})) == ["db"]


def test_terragrunt_gives_the_backend_of_its_units(load):
    unit = 'remote_state {\n  backend = "s3"\n  config = {\n' + S3 + "\n}\n}\n"
    files = {"prod/terragrunt.hcl": unit + 'terraform {\n  source = "../db"\n}\n'}
    modules = load({**files, "db/main.tf": CLUSTER, "app/main.tf": remote_state("s3", S3)})
    assert modules["app"].all("data")[0].producers == [modules["db"]]


def test_a_broken_reader_stops_the_root_that_it_reads_but_not_the_reverse(load):
    read = remote_state("local", 'path = "../db/terraform.tfstate"') + CLUSTER
    assert list(load({"db/main.tf": CLUSTER + BROKEN, "app/main.tf": read})) == ["app"]
    assert load({"db/main.tf": CLUSTER, "app/more.tf": READER + BROKEN}) == {}


def manifest(*entries):
    listed = [
        {"Key": k, "Source": s, "Version": v, "Dir": f".terraform/{k}"} for k, s, v in entries
    ]
    return {".terraform/modules/modules.json": json.dumps({"Modules": listed})}


@pytest.mark.parametrize(
    ("written", "recorded"),
    [
        ("acme/db/mongodbatlas", "registry.terraform.io/acme/db/mongodbatlas"),
        ("github.com/acme/db?ref=v1", "git::https://github.com/acme/db.git?ref=v1"),
        ("git@git.example:acme/all.git//db", "git::ssh://git@git.example/acme/all.git//db"),
    ],
)
def test_an_installed_module_is_read_and_frozen(load, written, recorded):
    files = {"main.tf": call(written, "db"), ".terraform/db/main.tf": CLUSTER}
    modules = load(files | manifest(("db", recorded, "1.0.0")))
    (remote,) = modules["."].source.remote_calls
    assert remote.installed is modules["."].called["db"].source is modules[".terraform/db"].source
    assert remote.installed.is_remote and all(file.frozen for file in remote.installed.files)


@pytest.mark.parametrize(
    ("text", "recorded"),
    [
        (call("git::https://git.example/db?ref=v2", "db"), "git::https://git.example/db?ref=v1"),
        (adding(call("acme/db/aws", "db"), 'version = "~> 2.0"'), "acme/db/aws"),
    ],
)
def test_a_stale_installation_does_not_count(load, text, recorded):
    files = {"main.tf": VERSIONS + text, ".terraform/db/main.tf": CLUSTER}
    root = load(files | manifest(("db", recorded, "1.0.0")))["."]
    assert ([each.installed for each in root.source.remote_calls], root.called) == ([None], {})


def test_only_remote_calls_that_may_use_the_provider_are_listed(load):
    calls = {
        "named": "git::https://git.example/MongoDB-Atlas.git",
        "unclear": "git::https://git.example/stack.git",
        "vpc": "terraform-aws-modules/vpc/aws",
        "queue": "git::https://git.example/queue.git",
    }
    files = {"main.tf": "".join(call(source, name) for name, source in calls.items())}
    files |= {".terraform/queue/main.tf": UNRELATED} | manifest(("queue", calls["queue"], ""))
    listed = {each.name: each.names_provider for each in load(files)["."].source.remote_calls}
    assert listed == {"named": True, "unclear": False}


def test_a_checkout_takes_evidence_from_the_callers_of_its_releases(load):
    files = {"lib/.git/config": '[remote "origin"]\n\turl = git@git.example:acme/modules.git\n'}
    files["app/main.tf"] = call("git::https://git.example/acme/modules.git//db?ref=v1")
    modules = load({**files, "lib/db/main.tf": DATABASE})
    assert modules["lib/db"].remote_callers == modules["app"].all("module")
    assert modules["lib/db"].has_unseen_callers and not modules["app"].called


def test_both_twins_are_rewritten_apart(tree):
    repeated = adding(CLUSTER, "count = 1") + READER.replace(".main", ".main[0]")
    tree.write({"main.tf": CLUSTER + READER, "main.tofu": repeated, "versions.tf": VERSIONS})
    assert not tf_migrate.rewrite(write=True).has_errors
    assert "mongodbatlas_advanced_cluster.main.name" in tree.read("main.tf")
    assert "mongodbatlas_advanced_cluster.main[0].name" in tree.read("main.tofu")
    assert [tree.read(name).count("moved {") for name in ("main.tf", "main.tofu")] == [1, 1]


def test_mock_files_belong_to_the_module_whose_tests_name_them(load):
    test = 'mock_provider "mongodbatlas" {\n  source = "testing/atlas"\n}\n'
    files = {"main.tf": CLUSTER, "tests/a.tftest.hcl": test, "testing/atlas/b.tfmock.hcl": ""}
    tests = [file.path.name for file in load(files)["."].source.files if file.is_test]
    assert tests == ["a.tftest.hcl", "b.tfmock.hcl"]


@pytest.mark.parametrize(
    "caller",
    [
        {"app/main.tf": adding(call("../db"), 'mongo_version = "7"')},
        {
            "wrapper/main.tf": 'variable "v" {}\n' + adding(call("../db"), "mongo_version = var.v"),
            "app/main.tf": adding(call("../wrapper"), 'v = "7"'),
        },
        {"app/terragrunt.hcl": 'terraform { source = "../db" }\ninputs = {mongo_version="7"}\n'},
    ],
)
def test_a_run_on_one_module_writes_the_guards_that_its_callers_need(tree, caller):
    tree.write({"db/main.tf": DATABASE})
    (alone,) = tf_migrate.rewrite("db").files
    tree.write(caller)
    part = tf_migrate.rewrite("db")
    (change,) = part.files
    assert ["format(" in each.after for each in (alone, change)] == [False, True]
    assert all(tree.name(each.location.path) == "db/main.tf" for each in part.findings)


@pytest.mark.parametrize(
    ("path", "name", "expected"),
    [(".", "db/examples/basic", True), (".", "envs/prod", False), ("db", "envs/prod", False)],
)
def test_whether_callers_are_unseen(load, path, name, expected):
    source = "../.." if name.startswith("db") else "../../db"
    modules = load({"db/main.tf": DATABASE, f"{name}/main.tf": call(source)}, path)
    assert modules["db"].has_unseen_callers is expected


def test_a_reader_of_an_unknown_store_may_read_another_state_and_is_still_applied_later(load):
    read = 'data "tfe_outputs" "db" {\n  workspace = "db"\n}\n'
    modules = load({"db/main.tf": CLOUD + CLUSTER + READER, "app/main.tf": read})
    (reader,) = modules["app"].all("data")
    assert reader.may_read_others and modules["app"].source.upstream == [
        modules["db"].source.folder
    ]
