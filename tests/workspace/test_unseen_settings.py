"""What would break `init` or the plan from a place that the rewrite does not change."""

import json

import pytest

from tf_migrate import Options, rewrite

from ..samples import CLUSTER, SHARDED, VERSIONS, call
from ..terragrunt.layouts import generate, unit


@pytest.fixture
def said(tree):
    def run(files, *paths, **options):
        tree.write({".git/HEAD": "", **files})
        findings = rewrite(*paths, options=Options(**options)).findings
        return [(f.name, tree.name(f.location.path)) for f in findings if f.severity != "note"]

    return run


@pytest.mark.parametrize("name", ["db.tfcomponent.hcl", "versions.tm.hcl", "versions.tf.tmpl"])
def test_a_constraint_in_a_file_that_is_not_read_is_a_leftover(said, name):
    files = {"main.tf": SHARDED, name: VERSIONS, "README.md": VERSIONS}
    assert said(files) == [("leftover-constraint", name)]
    assert said(files, keep_versions=True) == said(files, target=1) == []


def test_a_constraint_that_terragrunt_may_generate_is_a_leftover(said):
    root = f"locals {{\n  atlas = <<EOT\n{VERSIONS}EOT\n}}\n"
    root += generate('# Providers\n${get_env("ATLAS") == "" ? "" : local.atlas}\n')
    files = {"root.hcl": root, "db/main.tf": CLUSTER, "dev/terragrunt.hcl": unit("../db")}
    assert said(files) == [("leftover-constraint", "root.hcl")]


def test_a_file_that_terramate_generated_is_changed_at_its_source(said):
    generated = "// TERRAMATE: GENERATED AUTOMATICALLY DO NOT EDIT\n\n" + CLUSTER
    assert said({"main.tf": generated}) == [("generated-by-terramate", "main.tf")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".terraform-version", "{}\n"),
        (".tool-versions", "python 3.11.4\nterraform {}\n"),
        ("root.hcl", 'terraform_version_constraint = "= {}"\n'),
    ],
)
def test_a_terraform_that_is_pinned_too_old_to_move_a_cluster(said, name, text):
    files = {"root.hcl": "", "db/main.tf": CLUSTER, "dev/terragrunt.hcl": unit("../db")}
    assert said(files | {name: text.format("1.5.7")}) == [("terraform-pinned", name)]
    assert said(files | {name: text.format("1.9.8")}) == []


@pytest.mark.parametrize(("source", "is_said"), [("../db", True), ("../network", False)])
def test_a_unit_in_json_is_said_to_be_unread(said, source, is_said):
    name = "dev/terragrunt.hcl.json"
    found = said({"db/main.tf": CLUSTER, name: f'{{"terraform": {{"source": "{source}"}}}}'})
    assert found == [("terragrunt-unresolved", name)] * is_said


def test_an_unknown_version_under_another_local_name(said):
    entry = 'atlas = { version = "${get_env("V")}", source = "mongodb/mongodbatlas" }'
    root = generate(f"terraform {{\n  required_providers {{\n    {entry}\n  }}\n}}\n")
    files = {"root.hcl": root, "db/main.tf": CLUSTER, "dev/terragrunt.hcl": unit("../db")}
    assert said(files) == [("constraint-unreadable", "root.hcl")]


@pytest.mark.parametrize(
    "files",
    [
        {
            "root.hcl": "",
            "db/terragrunt.hcl": unit("git::https://x.test/a/mongodb-atlas.git?ref=v1"),
        },
        {"main.tf": call("acme/cluster/mongodbatlas")},
        {"main.tf": 'provider "mongodbatlas" {}\n' + call("git::https://x.test/a/db.git")},
    ],
)
def test_code_that_is_not_installed_is_never_called_nothing_to_migrate(tree, cli, files):
    tree.write(files)
    status, _, said = cli("rewrite")
    assert status == 0 and "module-not-installed" in said
    assert said.endswith("No file was changed, but some code was not seen.\n")


def test_a_root_that_has_moved_on_may_not_call_an_old_release_again(tree, cli):
    source = "git::https://x.test/a/db.git?ref=v1"
    manifest = {"Modules": [{"Key": "child", "Source": source, "Dir": ".terraform/modules/child"}]}
    moved = {"module": "module.child", "mode": "managed", "name": "main"}
    moved |= {"type": "mongodbatlas_advanced_cluster", "instances": [{"attributes": {}}]}
    tree.write(
        {
            "main.tf": VERSIONS.replace("1.41", "2.0") + call(source),
            ".terraform/modules/modules.json": json.dumps(manifest),
            ".terraform/modules/child/main.tf": CLUSTER,
            "state.json": json.dumps(
                {
                    "version": 4,
                    "terraform_version": "1.9.0",
                    "serial": 1,
                    "lineage": "a",
                    "resources": [moved],
                }
            ),
        }
    )
    assert cli("rewrite", "--check").status == 0
    status, _, said = cli("rewrite", "--check", "--state", "state.json")
    assert status == 1 and "the state has moved on" in said
