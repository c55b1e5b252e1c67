"""A root on 1.x that already calls the release of a module for 2.x can be pulled and rewritten."""

import json
from pathlib import Path

import pytest

from ..integrations.project import needs
from ..provider.toolchain import full_address
from .samples import OLD, statuses
from .test_looking import STATE

pytestmark = needs("terraform")

BACKEND = 'terraform {\n  backend "local" {\n    path = "%s/prod.json"\n  }\n}\n'
COMMIT = "git add -A; git -c user.name=a -c user.email=a@example.com commit -qm release; git tag"


def requiring(version):
    return f"""\
terraform {{
  required_providers {{
    mongodbatlas = {{ source = "mongodb/mongodbatlas", version = "{version}" }}
  }}
}}
"""


@pytest.fixture
def raised(tree, sh, mirror):
    """`raised(program)` initialises a root with release 1 of a module, and then raises its ref."""
    platform = json.loads(sh("terraform version -json"))["platform"]
    for major, version in [(1, "1.41.1"), (2, "2.12.0")]:
        folder = mirror / Path(full_address("terraform")) / version / platform
        folder.mkdir(parents=True)
        (folder / "terraform-provider-mongodbatlas").write_text(version)
        tree.write({"db/main.tf": requiring(f"~> {major}.0") + 'variable "name" {}\n'})
        sh(f"cd db; git init -q; {COMMIT} v{major}")

    def lay_out(program):
        call = f'module "db" {{\n  source = "git::file://{tree.root}/db?ref=v1"\n  name = "a"\n}}\n'
        root = requiring("~> 1.41") + BACKEND % tree.root + OLD + call
        tree.write({"prod/main.tf": root, "prod.json": STATE})
        tree.write({"prod/terragrunt.hcl": ""} if program == "terragrunt" else {})
        sh(f"cd prod; {program} init")
        tree.write({"prod/main.tf": root.replace("ref=v1", "ref=v2")})

    return lay_out


@pytest.mark.parametrize(
    ("program", "first"),
    [
        ("terraform", "true"),
        ("terraform", "! terraform init -upgrade"),
        ("terraform", "rm -r .terraform"),
        ("terraform", "rm -r .terraform .terraform.lock.hcl"),
        pytest.param(
            "terragrunt", "rm -rf .terraform .terragrunt-cache", marks=needs("terragrunt")
        ),
    ],
)
def test_raising_the_ref_and_rewriting_is_enough(raised, tree, sh, cli, program, first):
    raised(program)
    sh(f"cd prod; {first}")
    run = cli("rewrite", "prod", "--pull-state")
    assert run.status == 0, run.err
    assert requiring("~> 2.0") in tree.read("prod/main.tf")
    assert statuses(cli("status", "prod", "--pull-state", "--format=json"))[0][2] == "applied"


@needs("terragrunt")
def test_a_unit_whose_local_module_calls_the_release(raised, tree, sh, cli):
    raised("terraform")
    sh("mkdir modules; mv prod modules/app; rm -r modules/app/.terraform*")
    tree.write({"live/terragrunt.hcl": 'terraform {\n  source = "../modules//app"\n}\n'})
    run = cli("rewrite", "live", "modules", "--pull-state")
    assert run.status == 0, run.err
    assert requiring("~> 2.0") in tree.read("modules/app/main.tf")


def test_a_root_with_backend_settings(raised, tree, sh, cli):
    raised("terraform")
    settings = '[[roots]]\npath = "prod"\nbackend-config = ["workspace_dir=other"]\n'
    tree.write({".tf-migrate.toml": settings})
    run = cli("rewrite", "prod", "--pull-state")
    assert run.status == 0 and not (tree.root / "prod/.tf-migrate").exists(), run.err
