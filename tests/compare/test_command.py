import subprocess

import pytest

from .conftest import cluster


def git(*words):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *author, *words], check=True, capture_output=True).stdout


def test_the_base_comes_from_git_with_the_ignored_variable_files(tree, cli):
    text = 'variable "disk" {}\n' + cluster("disk_size_gb = var.disk")
    tree.write({"db/main.tf": text, "db/terraform.tfvars": "disk = 80\n", ".gitignore": "*.tfvars"})
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Start")
    cli("rewrite")
    assert cli("compare", "--base", "HEAD")[:2] == (0, "Same clusters in 1 environment.\n")

    tree.write({"db/main.tf": tree.read("db/main.tf").replace("var.disk", "var.disk * 2")})
    done = cli("compare", "--base", "HEAD", "db")
    assert done.status == 1 and "was 80 (HEAD:db/main.tf:8), and is 160 (db/main.tf:" in done.out
    assert git("status", "--porcelain") == b" M db/main.tf\n"
    assert "has no commit 'nowhere'" in cli("compare", "--base", "nowhere").err


@pytest.mark.parametrize(
    "arguments, said",
    [
        (["a"], "give two folders"),
        (["a", "missing"], "missing: not a folder"),
        (["--base", "HEAD"], "one git repository"),
        (["a", "broken"], "syntax-error"),
    ],
)
def test_bad_input_exits_2(tree, cli, arguments, said):
    tree.write({"a/main.tf": cluster(), "broken/main.tf": cluster("name = [")})
    done = cli("compare", *arguments)
    assert done.status == 2 and said in done.out + done.err
