"""Every command, run or printed, reaches the state that the settings name, and shows no secret."""

import json
import os

import pytest

from ..integrations.project import needs
from .samples import BACKEND, MOVED, OLD, apply, commands, messages, statuses

pytestmark = needs("terraform")

BY_VARIABLE = """\
variable "env" {}
terraform {
  backend "local" {
    path = "${var.env}.json"
  }
}
"""
OLD_ENTRY = """\
resource "mongodbatlas_project_ip_whitelist" "office" {
  project_id = "p1"
  cidr_block = "192.0.2.0/24"
}
"""


def entry(**keys):
    lines = (f"{name.replace('_', '-')} = {json.dumps(value)}\n" for name, value in keys.items())
    return '[[roots]]\npath = "."\n' + "".join(lines)


@needs("tofu")
def test_var_files_pick_the_state_in_every_command(tree, sh, cli):
    names = ("dev", "prod")
    tree.write({f"{name}.tfvars": f'env = "{name}"\n' for name in names})
    tree.write({".tf-migrate.toml": "".join(entry(var_files=[f"{n}.tfvars"]) for n in names)})
    tree.write({"main.tofu": BY_VARIABLE + OLD})
    sh("tofu init -var env=prod; tofu apply -auto-approve -var env=prod")
    run = cli("status", "--pull-state", "--format=json")
    assert [stage for *_, stage in statuses(run)] == ["rewritten", "applied"]

    tree.write({"main.tofu": BY_VARIABLE + MOVED})
    sh(commands(cli("plan", "--format=json"))[1])
    assert '"new"' in tree.read("prod.json")


def test_terraform_gets_var_files_only_where_it_takes_them(tree, sh, cli):
    tree.write({"main.tf": 'variable "env" {}\n' + BACKEND + OLD, "a b.tfvars": 'env = "a"\n'})
    tree.write({".tf-migrate.toml": entry(var_files=["a b.tfvars"])})
    sh(apply(".", "-var env=a"))
    assert statuses(cli("status", "--pull-state", "--format=json"))[0][2] == "applied"
    assert "0 changed" in sh(commands(cli("plan", "--format=json"))[0])


def test_the_data_folder_of_the_environment_is_used_and_printed(tree, sh, cli, monkeypatch):
    monkeypatch.setenv("TF_DATA_DIR", ".data")
    tree.write({"main.tf": BACKEND + OLD})
    sh("terraform init -backend-config=path=prod.json; terraform apply -auto-approve")
    tree.write({"main.tf": BACKEND + MOVED})
    (command,) = commands(cli("plan", "--format=json"))
    assert command.startswith("TF_DATA_DIR=.data ") and not (tree.root / ".terraform").exists()
    sh(command)
    assert '"new"' in tree.read("prod.json")


def test_roots_do_not_share_one_data_folder(tree, sh, cli, monkeypatch):
    tree.write({"a/main.tf": BACKEND + OLD, "b/main.tf": BACKEND + OLD})
    monkeypatch.setenv("TF_DATA_DIR", str(tree.root / "data"))
    sh("cd a; terraform init -backend-config=path=$PWD/a.json; terraform apply -auto-approve")
    run = cli("status", "--pull-state", "--format=json")
    assert statuses(run)[1] == ("b", "default", "rewritten")


def test_a_workspace_that_the_settings_leave_out_is_still_seen(tree, sh, cli):
    tree.write({"main.tf": OLD.replace("M30", "mongodbatlas")})
    tree.write({".tf-migrate.toml": entry(workspaces=["eu"])})
    sh("for name in eu us; do terraform workspace new $name; terraform apply -auto-approve; done")
    assert statuses(cli("plan", "--format=json"))[1] == (".", "us", "not-planned")
    assert statuses(cli("status", "--pull-state", "--format=json"))[1] == (".", "us", "applied")


@pytest.mark.parametrize("setting", ["address=%s", "secret.hcl"])
def test_no_value_of_the_backend_is_reported(tree, cli, setting):
    address = "http://127.0.0.1:1/hunter2?token=swordfish"
    tree.write({"main.tf": 'terraform {\n  backend "http" {}\n}\n' + OLD})
    tree.write({"secret.hcl": f'address = "{address}"\n'})
    given = [setting.replace("%s", address), "retry_wait_min=0", "retry_wait_max=0"]
    tree.write({".tf-migrate.toml": entry(backend_config=given)})
    run = cli("plan", "--format=json", "--summary=summary.md")
    assert "(hidden)" in messages(run, "init-failed")[0]
    for secret in ("hunter2", "swordfish"):
        assert secret not in run.out + run.err + tree.read("summary.md")


def test_status_leaves_no_value_of_the_backend_on_disk(tree, sh, cli, monkeypatch):
    tree.write({"main.tf": BACKEND + OLD, "tmp/keep": ""})
    sh("terraform init -backend-config=path=hunter2; terraform apply -auto-approve; rm -r .terr*")
    tree.write({".tf-migrate.toml": entry(backend_config=["path=hunter2"])})
    monkeypatch.setattr("tempfile.tempdir", str(tree.root / "tmp"))
    before = tree.contents()
    assert statuses(cli("status", "--pull-state", "--format=json"))[0][2] == "applied"
    assert tree.contents() == before


def state_steps(run):
    return [step for step in json.loads(run.out)["next"] if " state " in step]


def test_state_commands_name_the_program_workspace_and_backend(tree, cli):
    settings = entry(workspaces=["eu", "us"], var_files=["{workspace}.tfvars"])
    settings += entry(backend_config=["token=hunter2"])
    tree.write({"main.tofu": BACKEND + OLD_ENTRY, ".tf-migrate.toml": settings})
    run = cli("rewrite", "--format=json")
    address = "-backup=/dev/null mongodbatlas_project_ip_whitelist.office"
    assert [step.split(" && ")[1] for step in state_steps(run)] == [
        f"TF_WORKSPACE=eu tofu state rm -var-file=eu.tfvars {address}",
        f"TF_WORKSPACE=us tofu state rm -var-file=us.tfvars {address}",
        f"TF_DATA_DIR=.tf-migrate/data-2 tofu state rm {address}",
    ]
    assert "hunter2" not in run.out


def test_each_backup_is_a_new_private_file_outside_the_repository(
    tree, sh, cli, monkeypatch, tmp_path_factory
):
    monkeypatch.setenv("HOME", str(home := tmp_path_factory.mktemp("user")))
    tree.write({"prod/main.tf": BACKEND + OLD_ENTRY})
    (step,) = state_steps(cli("rewrite", "--format=json"))
    step = step.replace("mongodbatlas_project_ip_whitelist.office", "terraform_data.old")
    tree.write({"prod/main.tf": BACKEND.replace("{}", f'{{ path = "{home}/state" }}') + OLD})
    sh(apply("prod"))
    before = tree.contents()
    sh(f"{step}; ! ({step})")
    copies = list(home.glob("prod.tfstate.*"))
    assert [os.stat(path).st_mode & 0o777 for path in copies] == [0o600, 0o600]
    assert sum('"old"' in path.read_text() for path in copies) == 1 and tree.contents() == before
