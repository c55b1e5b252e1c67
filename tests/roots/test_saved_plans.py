"""A printed command applies the plan that was checked, or nothing."""

import os
import signal
import subprocess
import sys

import pytest

from ..integrations.project import needs
from .samples import MOVED, OLD, apply, commands, messages, saved_plans, statuses

pytestmark = needs("terraform")

PLAN = [sys.executable, "-m", "tf_migrate", "plan"]


@pytest.fixture
def moved(tree, sh):
    tree.write({"main.tf": OLD})
    sh(apply("."))
    tree.write({"main.tf": MOVED})


def test_a_later_run_puts_no_other_plan_under_a_printed_name(moved, tree, cli):
    (first,) = commands(cli("plan", "--format=json"))
    tree.write({"main.tf": MOVED.replace("M30", "M40")})
    (second,) = commands(cli("plan", "--format=json", "--accept=terraform_data.new"))
    assert " apply " in first and " apply " in second and first != second
    assert saved_plans(tree) == [second.split()[-1]]


def test_no_plan_is_on_disk_while_it_is_checked(moved, tree, cli, monkeypatch):
    assert cli("plan").status == 0
    seen = []

    def interrupted(*arguments, **keywords):
        seen.append(saved_plans(tree))
        raise KeyboardInterrupt

    monkeypatch.setattr("tf_migrate.roots.plans.verify_plans", interrupted)
    assert cli("plan").status == 130 and seen == [[]] and saved_plans(tree) == []


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("TF_CLI_ARGS_plan", "-refresh=false"),
        ("TF_CLI_ARGS_plan", "-var 'a=-b' --refresh-only"),
        ("TF_CLI_ARGS_plan", "-target terraform_data.new"),
        ("TF_CLI_ARGS", "-state=other.tfstate"),
    ],
)
def test_flags_that_narrow_a_plan_never_give_safe(tree, cli, monkeypatch, name, flags):
    tree.write({"main.tf": OLD})
    monkeypatch.setenv(name, flags)
    run = cli("plan", "--format=json")
    assert run.status and statuses(run) == [(".", "default", "failed")]
    assert "TF_CLI_ARGS" in messages(run, "plan-incomplete")[0]


@needs("terragrunt")
def test_terragrunt_cannot_add_them_either(tree, cli):
    extra = 'extra_arguments "a" {\ncommands = ["plan"]\narguments = ["-refresh-only"]\n}'
    tree.write({"main.tf": OLD, "terragrunt.hcl": f"terraform {{\n{extra}\n}}\n"})
    assert statuses(cli("plan", "--format=json")) == [(".", "default", "other-changes")]


def test_a_detailed_exit_code_is_no_failure(moved, cli, monkeypatch):
    monkeypatch.setenv("TF_CLI_ARGS_plan", "-detailed-exitcode -lock-timeout 5s -json")
    assert cli("plan").status == 0


@pytest.mark.parametrize("redirection", [">&-", "2>&-", ">&- 2>&-", "2>&1 | true"])
def test_a_closed_stream_stops_no_plan(moved, tree, redirection):
    done = subprocess.run(["bash", "-c", f'"$@" {redirection}', "-", *PLAN], capture_output=True)
    assert done.returncode == 0 and b"error" not in done.stderr.lower()
    assert len(saved_plans(tree)) == 1


# Like Terraform, it dies if it writes to a pipe that nobody reads.
HOLDS_A_LOCK = """
if words[0] == "plan":
    import signal
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, lambda *_: open("interrupted", "w").close())
    with open("lock", "w"):
        open("ready", "w").close()
        open("go-on").read()
        os.write(1, b"Refreshing state...")
        os.write(2, b"Warning")
        os.remove("lock")
    sys.exit(1)
"""


@pytest.fixture
def holding_a_lock(tree, wrap):
    tree.write({"main.tf": OLD})
    for name in ("ready", "interrupted", "go-on", "lock"):
        os.mkfifo(name)
    wrap(HOLDS_A_LOCK)
    with subprocess.Popen(PLAN, stdout=subprocess.DEVNULL) as process, open("lock") as lock:
        tree.read("ready")
        yield process, lock


def is_released(lock):
    """Lets the program go on, and waits until it has closed the lock or died."""
    open("go-on", "w").close()
    lock.read()
    return not os.path.exists("lock")


def test_terraform_outlives_a_killed_run_and_releases_its_lock(holding_a_lock):
    process, lock = holding_a_lock
    process.kill()
    process.wait()
    assert is_released(lock)


def test_a_second_request_to_end_does_not_kill_terraform(holding_a_lock, tree):
    process, lock = holding_a_lock
    process.send_signal(signal.SIGTERM)
    tree.read("interrupted")
    process.send_signal(signal.SIGTERM)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.5)
    assert is_released(lock) and process.wait() == 130
