import json
import re
from pathlib import Path

import pytest

from ..integrations.project import documented, needs
from ..provider.toolchain import full_address
from .samples import BACKEND, messages

pytestmark = needs("terraform")

LOCK = ".terraform.lock.hcl"


def requiring(atlas):
    return BACKEND + f"""\
terraform {{
  required_providers {{
    mongodbatlas = {{ source = "mongodb/mongodbatlas", version = "{atlas}" }}
    other        = {{ source = "mongodb/other" }}
  }}
}}
"""


def locked(text):
    return dict(re.findall(r'/(\w+)" \{\s+version +="?\s*"(.*)"', text))


@pytest.fixture
def on_1(tree, sh, mirror):
    """A root locked at the first release of two providers. `init` never starts a provider."""
    platform = json.loads(sh("terraform version -json"))["platform"]

    def publish(version):
        for name in ("mongodbatlas", "other"):
            folder = mirror / Path(full_address("terraform")).with_name(name) / version / platform
            folder.mkdir(parents=True)
            (folder / f"terraform-provider-{name}").write_text(version)

    publish("1.0.0")
    tree.write({"main.tf": requiring("~> 1.0")})
    sh("terraform init")
    publish("2.0.0")


def test_plan_upgrades_the_atlas_provider_and_no_other(on_1, tree, cli):
    tree.write({"main.tf": requiring("~> 2.0")})
    report = json.loads(cli("plan", "--format=json").out)
    assert locked(tree.read(LOCK)) == {"mongodbatlas": "2.0.0", "other": "1.0.0"}
    assert report["files"] == [LOCK]
    assert report["changes"][0]["message"] == "the Atlas provider goes from 1.0.0 to 2.0.0"


def test_a_version_that_the_constraint_still_admits_stays(on_1, tree, cli):
    tree.write({"main.tf": requiring(">= 1.0")})
    cli("plan")
    assert locked(tree.read(LOCK)) == {"mongodbatlas": "1.0.0", "other": "1.0.0"}


def test_a_failed_upgrade_leaves_the_lock_file_as_it_was(on_1, tree, cli):
    before = tree.read(LOCK)
    tree.write({"main.tf": requiring("~> 3.0")})
    assert "~> 3.0" in messages(cli("plan", "--format=json"), "init-failed")[0]
    assert tree.read(LOCK) == before


@pytest.mark.parametrize("constraint", ["~> 1.0", "~> 2.0"])
def test_pulling_a_state_initialises_the_root_and_keeps_its_lock_file(
    on_1, tree, sh, cli, constraint
):
    sh(f"rm -r .terraform; mv {LOCK} shared.lock; ln -s shared.lock {LOCK}")
    before = tree.read(LOCK)
    tree.write({"main.tf": requiring(constraint)})
    assert cli("status", "--pull-state").status == 0
    assert (tree.root / LOCK).is_symlink() and tree.read(LOCK) == before


def test_pulling_a_state_makes_no_lock_file(on_1, tree, sh, cli):
    sh(f"rm -r .terraform {LOCK}")
    assert cli("status", "--pull-state").status == 0
    assert not (tree.root / LOCK).exists()


def test_the_recipe_renews_the_atlas_provider_without_the_backend(on_1, tree, sh):
    unreachable = 'backend "http" {\n    address = "http://127.0.0.1:1/"\n  }'
    tree.write({"main.tf": requiring("~> 2.0").replace('backend "local" {}', unreachable)})
    recipe = documented("pipelines.md", "Renewing a lock file without credentials")
    sh(f"export TMPDIR=$PWD\n{recipe}")
    assert locked(tree.read(LOCK)) == {"mongodbatlas": "2.0.0", "other": "1.0.0"}
