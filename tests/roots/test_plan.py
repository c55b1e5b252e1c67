import stat

from ..integrations.project import CLUSTER, needs
from .samples import (
    BACKEND,
    MOVED,
    OLD,
    SIZED,
    USES_ATLAS,
    apply,
    commands,
    messages,
    saved_plans,
    states,
    statuses,
)

pytestmark = needs("terraform")

WORKSPACES = """\
terraform workspace new eu; terraform apply -auto-approve -var size=M30
terraform workspace new us; terraform apply -auto-approve -var size=M40
"""


def test_the_command_in_the_table_applies_the_plan_that_was_checked(tree, sh, cli):
    tree.write({"my db/main.tf": OLD})
    sh("git init -q\n" + apply("my db"))
    tree.write({"my db/main.tf": MOVED})
    before = states(tree)

    run = cli("plan")
    assert (run.status, run.err) == (0, "my db: init\nmy db: plan\n\n")
    (name,) = saved_plans(tree)
    command = f"terraform '-chdir=my db' apply {name.removeprefix('my db/')}"
    assert run.out.startswith(
        f"Root   Clusters  Verdict  Command\nmy db  0         safe     {command}\n"
    )
    assert states(tree) == before

    saved = tree.root / name
    assert [stat.S_IMODE(path.stat().st_mode) for path in (saved, saved.parent)] == [0o600, 0o700]
    assert ".tf-migrate" not in sh("git status --porcelain --untracked-files=all")
    sh(command)
    assert sh("terraform -chdir='my db' state list") == "terraform_data.new\n"


def test_a_change_fails_the_run_until_it_is_accepted(tree, sh, cli):
    tree.write({"main.tf": OLD})
    sh(apply("."))
    tree.write({"main.tf": OLD.replace("M30", "M40")})
    run = cli("plan", "--format=json")
    assert (run.status, statuses(run)) == (1, [(".", "default", "other-changes")])
    assert commands(run)[0].startswith("terraform show .tf-migrate/default.to-read-")

    run = cli("plan", "--accept", "terraform_data.old", "--accept", "output.typo")
    assert run.status == 0 and "terraform apply .tf-migrate/default.safe-" in run.out
    assert "No plan changes output.typo" in run.out


def test_each_workspace_is_planned_with_its_files_and_none_is_selected(tree, sh, cli):
    settings = '[[roots]]\npath = "."\nworkspaces = ["eu", "us", "ue"]\n'
    tree.write({"main.tf": SIZED, "eu.tfvars": 'size = "M30"', "us.tfvars": 'size = "M40"'})
    tree.write({"ue.tfvars": ""})
    tree.write({".tf-migrate.toml": settings + 'var-files = ["{workspace}.tfvars"]\n'})
    sh(WORKSPACES)
    before = states(tree)
    run = cli("plan", "--format=json")
    assert [status[1:] for status in statuses(run)] == [
        ("eu", "no-cluster"),
        ("us", "no-cluster"),
        ("ue", "failed"),
    ]
    assert messages(run, "workspace-missing") == ["in ue: there is no such workspace"]
    assert states(tree) == before and not (tree.root / "terraform.tfstate.d/ue").exists()
    assert "0 changed" in sh(commands(run)[0])


def test_a_workspace_that_the_settings_do_not_name_is_reported(tree, sh, cli):
    tree.write({"main.tf": SIZED, "terraform.tfvars": 'size = "mongodbatlas"'})
    sh("for name in eu us; do terraform workspace new $name; terraform apply -auto-approve; done")
    run = cli("plan", "--format=json")
    assert statuses(run) == [(".", "us", "no-cluster"), (".", "eu", "not-planned")]
    assert messages(run, "workspace-not-planned") == [". (eu) was not planned"]


def test_backend_settings_leave_the_users_own_init_as_it_is(tree, sh, cli):
    entries = [f'[[roots]]\npath = "."\nbackend-config = ["path={n}.tfstate"]\n' for n in "ab"]
    tree.write({"main.tf": BACKEND + OLD, ".tf-migrate.toml": "".join(entries)})
    for name in "ab":
        sh(f"terraform init -reconfigure -backend-config=path={name}.tfstate")
        sh("terraform apply -auto-approve")
    tree.write({"main.tf": BACKEND + MOVED})
    pointer = tree.read(".terraform/terraform.tfstate")

    run = cli("plan", "--format=json")
    assert run.status == 0 and tree.read(".terraform/terraform.tfstate") == pointer
    sh(commands(run)[0])
    assert '"new"' in tree.read("a.tfstate") and '"old"' in tree.read("b.tfstate")


@needs("terragrunt")
def test_units_are_planned_through_terragrunt_with_producers_first(tree, sh, cli):
    shared = """\
terraform {
  source = "../../module"
  before_hook "noise" {
    commands = ["show", "state"]
    execute  = ["echo", "not JSON"]
  }
}
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}
"""
    dependent = 'dependency "z" {\n  config_path = "../z"\n}\ninputs = dependency.z.outputs\n'
    output = 'variable "size" {}\noutput "size" {\n  value = var.size\n}\n'
    tree.write({"module/main.tf": OLD + output, "live/a/terragrunt.hcl": shared + dependent})
    tree.write({"live/z/terragrunt.hcl": shared + 'inputs = { size = "M30" }\n'})
    sh("for unit in z a; do (cd live/$unit; terragrunt apply -auto-approve); done")
    tree.write({"module/main.tf": MOVED + output})
    before = states(tree)

    run = cli("plan", "--format=json")
    assert statuses(run) == [(f"live/{unit}", "default", "no-cluster") for unit in "za"]
    assert run.err.split("\n")[:4] == [f"live/{u}: {s}" for u in "za" for s in ("init", "plan")]
    assert states(tree) == before
    sh(commands(run)[1])
    assert '"new"' in tree.read("live/a/terraform.tfstate")
    assert cli("status", "--pull-state").status == 0


def test_with_no_root_nothing_is_started(tree, cli):
    tree.write({"main.tf": USES_ATLAS + 'variable "name" {}\n'})
    run = cli("plan")
    assert (run.status, run.err) == (0, "")
    assert "warning[no-roots]" in run.out and run.out.endswith("Nothing was planned.\n")


def test_jobs_must_be_at_least_one(tree, cli):
    run = cli("plan", "--jobs", "0")
    assert run.status == 2 and "1 or more" in run.err


def test_an_empty_plan_of_code_that_was_never_rewritten_is_not_called_done(tree, sh, cli):
    tree.write({"main.tf": OLD, "cluster.tofu": CLUSTER})  # Terraform does not read the latter.
    sh(apply("."))
    run = cli("plan", "--program=terraform")
    assert run.status == 0 and "safe, not migrated" in run.out
    assert run.out.endswith(
        "rewritten: 1 root.\nNext:\n  tf-migrate rewrite --program terraform --pull-state\n"
    )


@needs("terragrunt")
def test_the_units_of_a_stack_are_generated_and_planned(tree, sh, cli):
    unit = 'unit "%s" {\n  source = "../unit"\n  path   = "%s"\n}\n'
    tree.write({"unit/main.tf": USES_ATLAS, "unit/terragrunt.hcl": ""})
    tree.write({"live/terragrunt.stack.hcl": "".join(unit % (name, name) for name in "ab")})
    run = cli("plan", "--format=json")
    assert statuses(run) == [(f"live/.terragrunt-stack/{n}", "default", "no-cluster") for n in "ab"]
