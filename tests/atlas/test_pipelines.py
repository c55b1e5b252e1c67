"""What stands beside the Terraform code: pipelines, Terramate, and a module's own examples."""

import pytest

from ..samples import CLUSTER, VERSIONS, call, output
from .test_renamed_types import ROOT

WORKFLOW = ".github/workflows/deploy.yml"


def found(findings, name):
    return [(each["path"], each["line"]) for each in findings if each["name"] == name]


@pytest.mark.parametrize(
    "path, text, is_too_old",
    [
        (WORKFLOW, "with:\n  terraform_version: 1.5.7\n", True),
        (WORKFLOW, "env:\r\n  TF_VERSION: '1.7.x'\r\n", True),
        (".gitlab-ci.yml", "plan:\n  image: hashicorp/terraform:1.3\n", True),
        (WORKFLOW, "with:\n  terraform_version: 1.8.0\n", False),
        (WORKFLOW, 'with:\n  terraform_version: "~> 1.5"\n', False),
        (WORKFLOW, "with:\n  # terraform_version: 1.5.7\n", False),
        (WORKFLOW, "with:\n  terraform_version: 1.5.7\nworking-directory: ./infra/db\n", True),
        (WORKFLOW, "with:\n  terraform_version: 1.5.7\nworking-directory: infra/dns\n", False),
        (WORKFLOW, "with:\n  tf_version: 1.5.7\nworking-directory: web\nrun: cd infra/db\n", True),
        (WORKFLOW, "with:\n  terraform_version: 1.5.7\nrun: cd web && make\n", True),
        (WORKFLOW, "with:\n  terraform_version: ~1.5.0\n", True),
        ("infra/mise.toml", '[tools]\nterraform = "1.5"\n', True),
        ("infra/mise.toml", '[tools]\nterraform = "1"\n', False),
    ],
)
def test_a_pipeline_that_pins_an_old_terraform(run, path, text, is_too_old):
    files = {"infra/db/main.tf": ROOT + CLUSTER, path: text, ".git/HEAD": ""}
    for _ in range(2):
        assert found(run(files, "infra/db"), "terraform-pinned") == [(path, 2)] * is_too_old
        files = {}


def test_only_the_atlantis_project_that_is_migrated_is_named(run):
    project = "  - dir: {}\n    terraform_version: v1.5.7\n"
    atlantis = "projects:\n" + project.format("dns") + project.format("db")
    findings = run({"db/main.tf": ROOT + CLUSTER, "atlantis.yaml": atlantis})
    assert found(findings, "terraform-pinned") == [("atlantis.yaml", 5)]


@pytest.mark.parametrize("keys", ["", 'public_key = "a"\nprivate_key = "b"\n'])
def test_an_address_in_the_environment_is_ignored_beside_keys_in_the_block(run, keys):
    files = {"main.tf": VERSIONS + f'provider "mongodbatlas" {{\n{keys}}}\n' + CLUSTER}
    findings = run(files | {WORKFLOW: "env:\n  MONGODB_ATLAS_BASE_URL: https://example.com\n"})
    assert found(findings, "provider-setting-ignored") == [(WORKFLOW, 2)] * bool(keys)


@pytest.mark.parametrize("version, lines", [(">= 1.3", [2]), (">= 1.8", [])])
def test_the_author_of_a_published_module_is_told_what_callers_need(run, version, lines):
    required = f'terraform {{\n  required_version = "{version}"\n}}\n'
    findings = run({"main.tf": required + VERSIONS + CLUSTER, "examples/a/main.tf": call("../..")})
    assert found(findings, "callers-need-terraform") == [("main.tf", line) for line in lines]


GENERATED = "// TERRAMATE: GENERATED AUTOMATICALLY DO NOT EDIT\n\n"
GENERATOR = 'generate_hcl "_versions.tf" {\ncontent {\n%s}\n}\n'
GLOBALS = 'globals {\naws = "~> 1.41"\natlas = "~> 1.41"\n}'
BY_GLOBAL = GENERATOR % VERSIONS.replace('"~> 1.41"', "global.atlas")


@pytest.mark.parametrize(
    "sources, place",
    [
        ({"all.tm.hcl": GENERATOR % VERSIONS}, ("all.tm.hcl", 7)),
        (
            {"all.tm.hcl": BY_GLOBAL, "db/pins.tm": GLOBALS},
            ("db/pins.tm", 3),
        ),
        (
            {"top.tm.hcl": 'import {\n  source = "/lib/*.tm.hcl"\n}\n', "lib/a.tm.hcl": BY_GLOBAL},
            ("lib/a.tm.hcl", 1),
        ),
    ],
    ids=["written out", "from a global", "imported"],
)
def test_the_line_that_terramate_generates_a_constraint_from_is_named(tree, run, sources, place):
    files = {"db/main.tf": CLUSTER, "db/_versions.tf": GENERATED + VERSIONS}
    assert found(run(files | sources), "generated-by-terramate") == [place]
    assert tree.read("db/main.tf") == CLUSTER
    run({"db/_versions.tf": GENERATED + VERSIONS.replace("1.41", "2.0")})
    assert "moved {" in tree.read("db/main.tf")


@pytest.mark.parametrize("top", ["terraform-mongodbatlas-db", "checkout"])
def test_an_example_may_call_its_module_by_the_name_in_the_registry(tree, run, top):
    example = VERSIONS + call("acme/db/mongodbatlas", "db") + output("module.db.address")
    module = VERSIONS + CLUSTER + 'output "address" {\n  value = 1\n}\n'
    findings = run({f"{top}/main.tf": module, f"{top}/examples/basic/main.tf": example})
    assert [each for each in findings if each["severity"] != "note"] == []
    assert '"~> 2.0"' in tree.read(f"{top}/examples/basic/main.tf")


def test_a_generated_constraint_that_admits_both_providers_is_named_at_its_source_too(run):
    versions = VERSIONS.replace("~> 1.41", ">= 1.41")
    files = {"db/main.tf": CLUSTER, "db/_versions.tf": GENERATED + versions}
    findings = run(files | {"all.tm.hcl": GENERATOR % versions})
    assert found(findings, "constraint-kept") == [("all.tm.hcl", 7)]


def test_the_switch_of_the_preview_is_said_to_be_unused(run):
    step = "      - env:\n          name: MONGODB_ATLAS_PREVIEW_PROVIDER_V2_ADVANCED_CLUSTER\n"
    findings = run({"main.tf": ROOT + CLUSTER, "atlantis.yaml": "workflows:\n  a:\n" + step})
    assert found(findings, "preview-switch-unused") == [("atlantis.yaml", 4)]
