import re
import shutil

import pytest
import yaml

from tf_migrate.workspace.files import SUFFIXES

from .project import CHECKOUT, CLUSTER, MIGRATED_READER, commit_all, documented, lay_out, read, run

HOOKS = yaml.safe_load(read(CHECKOUT / ".pre-commit-hooks.yaml"))


@pytest.fixture
def hook_repository(tmp_path):
    """The checkout as it is now, whether or not it is committed."""
    folder = tmp_path / "hooks"
    for name in ("codemod", "grammar"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("*.pyc"))
    for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, folder)
    commit_all(folder)
    return folder


def test_given_one_file_both_hooks_work_on_its_module(repository, hook_repository, tmp_path):
    lay_out(repository, {"other/main.tf": CLUSTER})

    def failure_of(hook):
        command = ["pre-commit", "try-repo", hook_repository, hook, "--files", "infra/outputs.tf"]
        done = run(command, repository, PRE_COMMIT_HOME=str(tmp_path / "cache"))
        assert done.returncode == 1, done.stdout
        return done.stdout

    check, rewrite = failure_of("tf-migrate-check"), failure_of("tf-migrate")
    assert "- exit code: 1\n" in check and "Would rewrite 2 files" in check
    assert "- files were modified" in rewrite and "Rewrote 2 files" in rewrite
    assert "mongodbatlas_advanced_cluster" in read(repository / "infra/main.tf")
    assert read(repository / "infra/outputs.tf") == MIGRATED_READER
    assert read(repository / "other/main.tf") == CLUSTER


@pytest.mark.parametrize("hook", HOOKS, ids=lambda hook: hook["id"])
def test_hooks_get_every_kind_of_file_that_the_command_reads(hook, tree, cli):
    wanted = [
        f"db/a{suffix}" for suffix in (*SUFFIXES, ".tfvars", ".tfvars.json", ".yaml", ".tftpl")
    ]
    wanted += ["db/.terraform.lock.hcl", "db/vars/prod.tfvars", "root.hcl", ".tf-migrate.toml"]
    others = ["a.tf.bak", "x/.a.tf", ".a.tf", "README.md", ".pre-commit-config.yaml"]
    assert [name for name in wanted + others if re.search(hook["files"], name)] == wanted

    tree.write({"db/main.tf": CLUSTER, "dev/terragrunt.hcl": ""})
    for name in wanted:
        tree.write(
            {name: "{}" if name.endswith(".json") else "version = 1" * name.endswith(".toml")}
        )
        assert "main.tf" in cli("rewrite", "--diff", name).out, name


def test_the_documented_hook_exists():
    (source,) = yaml.safe_load(documented("pull-requests.md", "pre-commit"))["repos"]
    assert {hook["id"] for hook in source["hooks"]} <= {hook["id"] for hook in HOOKS}
