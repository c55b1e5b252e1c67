import sys

import pytest
import yaml

from .project import (
    CHECKOUT,
    CLUSTER,
    MIGRATED_READER,
    SCRIPTS,
    documented,
    lay_out,
    needs,
    read,
    run,
    shell,
)

ROOT = '# Stands for mongodbatlas.\nresource "terraform_data" "new" {}\n'
ACTION_TEXT = read(CHECKOUT / "action.yml")
ACTION = yaml.safe_load(ACTION_TEXT)


@pytest.fixture
def check(repository, tmp_path):
    """Runs the action's last step, with this installation in place of the one it would make."""
    (tmp_path / "tf-migrate").mkdir()
    summary = tmp_path / "summary.md"
    step = ACTION["runs"]["steps"][-1]

    def run_step(system="Linux", **given):
        scripts = tmp_path / "tf-migrate" / ("Scripts" if system == "Windows" else "bin")
        if not scripts.exists():
            scripts.symlink_to(SCRIPTS)
        values = {
            f"${{{{ inputs.{name} }}}}": given.get(name, declared["default"])
            for name, declared in ACTION["inputs"].items()
        }
        values["${{ steps.python.outputs.python-path }}"] = sys.executable
        variables = {name: values[expression] for name, expression in step["env"].items()}
        summary.write_text("")
        variables |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(summary)}
        variables["RUNNER_OS"] = system
        return shell(step["run"], repository, **variables), read(summary)

    return run_step


def test_a_failing_check_passes_once_the_patch_is_applied(check, repository):
    done, summary = check()
    assert done.returncode == 1
    assert "::warning file=infra/main.tf,line=1," in done.stdout
    assert "::warning file=infra/outputs.tf,line=2," in done.stdout
    assert "Would rewrite 2 files." in summary
    assert '+resource "mongodbatlas_advanced_cluster" "orders" {' in summary
    assert shell("git status --porcelain", repository).stdout == ""

    assert shell("tf-migrate rewrite --diff | git apply", repository).returncode == 0
    assert read(repository / "infra/outputs.tf") == MIGRATED_READER

    done, summary = check()
    assert (done.returncode, done.stdout) == (0, "Nothing to migrate.\n")
    assert "The rewrite of 1 cluster is complete." in summary
    assert "| 1 | 1 | EU_WEST_1 | 3 electable | M10 |" in summary


def test_paths_are_lines_that_the_shell_does_not_expand(check, repository):
    lay_out(repository, {"my $(db)/a.tf": CLUSTER, "-x/a.tf": CLUSTER, "in*/a.tf": CLUSTER})
    done, summary = check(paths="my $(db)\n\n-x\r\nin*\n")
    assert done.returncode == 1
    assert "Would rewrite 3 files." in summary
    assert "file=my $(db)/a.tf," in done.stdout and "infra" not in done.stdout


def test_arguments_reach_the_command(check):
    done, _ = check(arguments="--target 2\n--exclude infra*")
    assert (done.returncode, done.stdout) == (0, "Nothing to migrate.\n")


def test_a_missing_path_fails_the_step_with_one_message(check):
    done, _ = check(paths="nowhere")
    assert done.returncode == 2
    assert done.stderr.count("nowhere") == 1


def test_on_windows_the_command_is_among_the_scripts(check):
    done, _ = check(system="Windows")
    assert done.returncode == 1 and "::warning file=infra/main.tf" in done.stdout


def test_an_unknown_command_fails_the_step(check):
    done, summary = check(command="apply")
    assert (done.returncode, summary) == (2, "")
    assert "must be check, compare or plan" in done.stdout


def test_compare_checks_a_change_against_its_base(check, repository):
    assert shell("tf-migrate rewrite", repository).returncode == 0
    done, summary = check(command="compare", base="HEAD")
    assert (done.returncode, done.stdout) == (0, "Same clusters in 1 environment.\n")
    assert "| EU_WEST_1 | 3 electable | M10 |" in summary

    main = repository / "infra/main.tf"
    main.write_text(read(main).replace("M10", "M20"))
    done, summary = check(command="compare", base="HEAD")
    assert done.returncode == 1 and "::error file=infra/main.tf" in done.stdout
    assert "**M10 → M20**" in summary


def test_compare_fetches_a_base_that_the_checkout_lacks(check, repository, tmp_path):
    upstream = tmp_path / "upstream"
    commit = "git -c user.name=a -c user.email=a@example.com commit -qam larger"
    steps = f"git clone -q . {upstream} && git remote add origin {upstream} && cd {upstream}"
    steps += f" && sed -i s/M10/M20/ infra/main.tf && {commit} && git rev-parse HEAD"
    done, _ = check(command="compare", base=shell(steps, repository).stdout.strip())
    assert done.returncode == 1 and 'was "M20"' in done.stdout


def test_compare_without_a_base_says_so(check):
    done, _ = check(command="compare", base="")
    assert done.returncode == 2 and 'needs the input "base"' in done.stdout


@needs("terraform")
def test_plan_annotates_and_writes_the_summary_in_one_run(check, repository):
    lay_out(repository, {"app/main.tf": ROOT})
    done, summary = check(command="plan", paths="app")
    assert done.returncode == 1
    assert "::error file=app/main.tf" in done.stdout and done.stderr.count("app: plan") == 1
    assert "| `app` | 0 | **other changes** |" in summary


def test_no_expression_is_pasted_into_a_script():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


@needs("actionlint")
def test_actionlint_accepts_the_documented_workflow_and_the_steps(repository):
    workflow = documented("pull-requests.md", "GitHub Actions")
    comparing = documented("pull-requests.md", "Comparing in GitHub Actions")
    planning = documented("pull-requests.md", "Plans in GitHub Actions")
    # actionlint reads an action's inputs, but checks steps only where they are in a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    files = {
        "action.yml": ACTION_TEXT,
        ".github/workflows/compare.yml": comparing.replace("OWNER/tf-migrate@REVISION", "./"),
        ".github/workflows/check.yml": workflow.replace("OWNER/tf-migrate@REVISION", "./"),
        ".github/workflows/plan.yml": planning.replace("OWNER/tf-migrate@REVISION", "./"),
        ".github/workflows/steps.yml": yaml.safe_dump(steps),
    }
    lay_out(repository, files)
    done = run(["actionlint"], repository)
    assert (done.returncode, done.stdout) == (0, "")
