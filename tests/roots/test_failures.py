import fcntl
import os
import signal
import subprocess
import sys

import pytest

from ..integrations.project import needs
from .samples import OLD, SIZED, USES_ATLAS, apply, messages, saved_plans, statuses

pytestmark = needs("terraform")


def test_each_failure_has_its_own_words_and_stops_no_other_root(tree, sh, cli):
    secret = 'resource "terraform_data" "a" {\n  input = tonumber(local.x) + length("hunter2")\n}\n'
    needs_provider = USES_ATLAS + 'resource "absent_thing" "a" {}\n'
    tree.write({"good/main.tf": OLD, "locked/main.tf": OLD, "unset/main.tf": SIZED})
    tree.write({"wrong/main.tf": USES_ATLAS + secret, "uninstallable/main.tf": needs_provider})
    sh(apply("good") + apply("locked"))
    tree.write({"locked/.terraform.tfstate.lock.info": '{"ID": "7f3a", "Who": "ci@runner"}'})
    with open("locked/terraform.tfstate", "r+") as state:
        fcntl.lockf(state, fcntl.LOCK_EX)
        run = cli("plan", "--format=json")

    assert run.status == 2
    assert [status for _, _, status in statuses(run)] == ["no-cluster", *["failed"] * 4]
    assert messages(run, "state-locked")[0].startswith("the state is locked (id 7f3a, who")
    assert messages(run, "variable-missing") == ["no value for size"]
    assert "hashicorp/absent" in messages(run, "init-failed")[0]
    (wrong,) = messages(run, "plan-failed")
    assert "Reference to undeclared local value" in wrong and "main.tf:3" in wrong
    assert "hunter2" not in run.out + run.err


def test_a_failed_plan_leaves_no_earlier_plan_to_apply(tree, sh, cli):
    tree.write({"main.tf": OLD})
    sh(apply("."))
    assert cli("plan").status == 0 and saved_plans(tree)
    tree.write({"main.tf": SIZED})
    assert cli("plan").status == 2 and not saved_plans(tree)


def test_a_missing_program_is_named(tree, cli, monkeypatch):
    tree.write({"a/main.tf": OLD, "b/main.tf": OLD, "b/terragrunt.hcl": ""})
    tree.write({"c/main.tf": OLD, "c/.terraform.lock.hcl": '# Maintained by "tofu init".\n'})
    monkeypatch.setenv("PATH", str(tree.root))
    run = cli("plan", "--format=json")
    assert run.status == 2
    assert messages(run, "program-missing") == [
        "`terraform` is not on the PATH",
        "`terragrunt` is not on the PATH",
        "`tofu` is not on the PATH",
    ]


HANGS_IN_B = """
if words[0] == "plan" and os.getcwd().endswith("b"):
    import signal
    child = subprocess.Popen(["sleep", "600"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN))
    try:
        with open("../ready", "w") as ready:
            ready.write(str(child.pid))
        signal.pause()
    except KeyboardInterrupt:
        open("../lock-released", "w").close()
        sys.exit(1)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_lets_terraform_tidy_up_and_leaves_no_process(tree, sh, wrap, number):
    tree.write({f"{name}/main.tf": OLD for name in "abc"})
    sh(apply("a"))
    os.mkfifo("ready")
    wrap(HANGS_IN_B)
    process = subprocess.Popen(
        [sys.executable, "-m", "tf_migrate", "plan", "--jobs=1"],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    child = (tree.root / "ready").read_text()
    process.send_signal(number)
    table = process.communicate(timeout=120)[0]

    assert process.returncode == 130 and (tree.root / "lock-released").exists()
    assert [line.split()[2] for line in table.split("\n")[1:4]] == ["safe", *["interrupted"] * 2]
    assert "Interrupted. Ready to apply: 1 of 3 roots." in table
    assert sh(f"ps -o stat= -p {child} || true").strip()[:1] in ("", "Z")


@needs("terragrunt")
def test_terragrunts_own_error_is_quoted_without_the_source_line(tree, cli):
    inputs = 'inputs = { size = get_env("NOT_SET"), password = "hunter2" }\n'
    tree.write({"main.tf": OLD, "terragrunt.hcl": inputs})
    run = cli("plan", "--format=json")
    assert "NOT_SET" in messages(run, "init-failed")[0] and "hunter2" not in run.out


def test_the_log_prefix_of_an_older_terragrunt_hides_no_source_line(tree, cli, wrap):
    lines = ["Error: Bad call", "  on a.hcl line 1:", '   1: password = "hunter2"', "It failed."]
    wrap(f"sys.exit({''.join(f'10:24:56.032 ERROR  {line}{chr(10)}' for line in lines)!r})")
    tree.write({"main.tf": OLD})
    (message,) = messages(cli("plan", "--format=json"), "init-failed")
    assert message == "`terraform init` failed: Bad call. It failed. (at a.hcl:1)"


def test_a_root_where_no_plan_can_be_saved_stops_no_other(tree, cli):
    tree.write({"a/main.tf": USES_ATLAS, "a/.tf-migrate": "", "b/main.tf": USES_ATLAS})
    run = cli("plan", "--format=json")
    assert [status for *_, status in statuses(run)] == ["failed", "no-cluster"]
    assert messages(run, "plan-failed")[0].endswith(".tf-migrate: File exists")
