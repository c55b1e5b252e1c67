"""`plan` and `--pull-state` change no backend, workspace or state."""

import json
import os
import subprocess

import pytest

from tf_migrate.roots.dependencies import hosted_dependencies

from ..integrations.project import needs
from .samples import BACKEND, OLD, apply, messages, statuses
from .stand_ins import Aws, HcpTerraform

pytestmark = needs("terraform")

# Folders that each hold a release of Terragrunt, to try beside the one on the PATH.
TERRAGRUNTS = ["", *filter(None, os.environ.get("TF_MIGRATE_TERRAGRUNTS", "").split(os.pathsep))]
RESOURCE = {"mode": "managed", "type": "terraform_data", "name": "old"}
RESOURCE |= {"provider": 'provider["terraform.io/builtin/terraform"]'}
RESOURCE |= {"instances": [{"schema_version": 0, "attributes": {"id": "1"}}]}
STATE = json.dumps({"version": 4, "serial": 1, "lineage": "a", "resources": [RESOURCE]})


@pytest.fixture(params=TERRAGRUNTS)
def terragrunt(request, monkeypatch):
    if request.param:
        monkeypatch.setenv("PATH", request.param + os.pathsep + os.environ["PATH"])


def reach_only(stand_in, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in stand_in.environment().items():
        monkeypatch.setenv(name, value)


def unit_on_s3(url):
    return f"""\
remote_state {{
  backend  = "s3"
  generate = {{ path = "backend.tf", if_exists = "overwrite" }}
  config = {{
    bucket            = "states"
    key               = "db.tfstate"
    region            = "eu-west-1"
    dynamodb_table    = "locks"
    endpoint          = "{url}"
    dynamodb_endpoint = "{url}"
    sts_endpoint      = "{url}"
    iam_endpoint      = "{url}"
    force_path_style  = true

    skip_credentials_validation = true
    skip_requesting_account_id  = true
    skip_metadata_api_check     = true
    skip_bucket_root_access     = true
    skip_bucket_enforced_tls    = true
  }}
}}
"""


@needs("terragrunt")
@pytest.mark.parametrize(("state", "stage"), [(STATE, "applied"), (None, "unknown")])
def test_terragrunt_creates_no_bucket_and_updates_none(
    terragrunt, tree, cli, monkeypatch, state, stage
):
    monkeypatch.setenv("TG_BACKEND_BOOTSTRAP", "true")
    monkeypatch.setenv("TG_NON_INTERACTIVE", "true")
    with Aws(state).serving() as aws:
        reach_only(aws, monkeypatch)
        tree.write({"main.tf": OLD, "terragrunt.hcl": unit_on_s3(aws.url)})
        run = cli("status", "--pull-state", "--format=json")
        assert aws.requests and aws.writes == []
        assert cli("plan").status == (1 if state else 2)
    assert {action for action, _ in aws.writes} <= {"PutItem", "DeleteItem"}  # Terraform's lock.
    assert statuses(run) == [(".", "default", stage)]


HOSTED = {
    "cloud": "cloud {\n%s\n}",
    "remote": 'backend "remote" {\n%s\n}',
}
WORKSPACE = 'hostname = "localhost"\norganization = "acme"\nworkspaces {\n  name = "prod"\n}'


@pytest.fixture
def hcp(mirror, monkeypatch):
    with HcpTerraform().serving() as stand_in:
        reach_only(stand_in, monkeypatch)
        with (mirror.parent / "tfrc").open("a") as settings:
            settings.write(stand_in.cli_settings())
        yield stand_in


@pytest.mark.parametrize("backend", HOSTED)
def test_nothing_is_asked_of_hcp_terraform(hcp, tree, cli, backend):
    tree.write({"prod/main.tf": OLD + f"terraform {{\n{HOSTED[backend] % WORKSPACE}\n}}\n"})
    for command, flag in [("plan", "--from"), ("status", "--state"), ("rewrite", "--state")]:
        run = cli(command, *(["--pull-state"] if flag == "--state" else []), "--format=json")
        assert run.status == 2 and f"{flag} prod=" in messages(run, "hosted-root")[0]
    tree.write({"state.json": STATE})
    assert cli("rewrite", "--pull-state", "--state=prod=state.json").status == 0
    assert hcp.requests == []

    subprocess.run(["terraform", "-chdir=prod", "init"], capture_output=True)
    assert hcp.writes == [("POST", "/api/v2/organizations/acme/workspaces")]


@pytest.mark.parametrize(
    "settings",
    [
        'remote_state {\n  backend = "remote"\n  config = { hostname = "localhost" }\n}\n',
        'generate "b" {\n  path = "b.tf"\n  if_exists = "overwrite"\n  contents = <<-EOT\n'
        f"terraform {{\n{HOSTED['cloud'] % WORKSPACE}\n}}\nEOT\n}}\n",
    ],
)
def test_nor_for_a_unit(hcp, tree, cli, settings):
    source = 'terraform {\n  source = "../db"\n}\n'
    tree.write({"db/main.tf": OLD, "prod/terragrunt.hcl": source + settings})
    assert messages(cli("plan", "--format=json"), "hosted-root") and hcp.requests == []


def reading(name, more=""):
    return f'dependency "{name}" {{\n  config_path = "../{name}"\n  {more}\n}}\n'


ON_HCP = f"terraform {{\n{HOSTED['cloud'] % WORKSPACE}\n}}\n"
THROUGH_NETWORK = {
    "prod/main.tf": OLD,
    "prod/terragrunt.hcl": reading("network"),
    "network/main.tf": "",
    "network/terragrunt.hcl": reading("account"),
}


@pytest.mark.parametrize(
    "account",
    [
        {"account/terragrunt.hcl": "", "account/main.tf": ON_HCP},
        {"account/terragrunt.hcl": 'terraform {\n  source = "../m"\n}\n', "m/main.tf": ON_HCP},
        {"account/terragrunt.hcl": 'remote_state {\n  backend = "remote"\n  config = {}\n}\n'},
    ],
)
def test_nor_for_a_unit_that_reads_one_at_any_depth(hcp, tree, cli, account):
    tree.write(THROUGH_NETWORK | account)
    for command in (["plan"], ["status", "--pull-state"]):
        run = cli(*command, "prod", "--format=json")
        assert run.status == 2 and "it reads account" in messages(run, "hosted-root")[0]
    assert hcp.requests == []


@pytest.mark.parametrize("off", ["skip_outputs = true", "enabled = false"])
def test_a_dependency_that_is_not_read_refuses_nothing(tree, off):
    tree.write(THROUGH_NETWORK | {"account/terragrunt.hcl": "", "account/main.tf": ON_HCP})
    assert list(hosted_dependencies(tree.root / "prod")) == [tree.root / "account"]
    tree.write({"network/terragrunt.hcl": reading("account", off) + reading("prod")})
    assert list(hosted_dependencies(tree.root / "prod")) == []


@pytest.mark.parametrize(
    "files",
    [
        {"a.tf": BACKEND, "override.tf": f"terraform {{\n{HOSTED['cloud'] % WORKSPACE}\n}}\n"},
        {"b.tf.json": '{"terraform": {"cloud": {"hostname": "localhost", "organization": "a"}}}'},
    ],
)
def test_nor_wherever_else_the_block_stands(hcp, tree, cli, files):
    tree.write({"main.tf": OLD, **files})
    assert messages(cli("plan", "--format=json"), "hosted-root") and hcp.requests == []


ELSEWHERE = 'terraform {\n  backend "local" {\n    path = "real.json"\n  }\n}\n'


@pytest.mark.parametrize("command", [["plan"], ["status", "--pull-state"]])
def test_a_copy_of_the_state_in_the_root_is_not_emptied(tree, sh, cli, command):
    tree.write({"main.tf": ELSEWHERE + OLD})
    sh(apply(".") + "cp real.json terraform.tfstate")
    copy = tree.read("terraform.tfstate")
    assert cli(*command).status == 0
    sh("rm -r .terraform")
    assert messages(cli(*command, "--format=json"), "stray-state")
    assert tree.read("terraform.tfstate") == copy


def test_flags_in_the_environment_cannot_make_init_move_a_state(tree, sh, cli, monkeypatch):
    tree.write({"main.tf": ELSEWHERE + OLD})
    sh(apply("."))
    tree.write({"main.tf": ELSEWHERE.replace("real", "other") + OLD})
    monkeypatch.setenv("TF_CLI_ARGS_init", "-force-copy")
    assert messages(cli("plan", "--format=json"), "init-failed")
    assert not (tree.root / "other.json").exists()
