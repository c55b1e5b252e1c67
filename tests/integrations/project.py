"""A small Terraform module, and the tools and documented settings that work on it."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
SCRIPTS = Path(sysconfig.get_path("scripts"))

CLUSTER = """\
resource "mongodbatlas_cluster" "orders" {
  project_id                  = "0123456789abcdef01234567"
  name                        = "orders" # 🛒 since spring
  provider_name               = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M10"
}
"""
READER = """\
output "state" {
  value = "🛒 ${mongodbatlas_cluster.orders.state_name}"
}
"""
MIGRATED_READER = READER.replace("mongodbatlas_cluster", "mongodbatlas_advanced_cluster")


def needs(program):
    return pytest.mark.needs(program=program)


def documented(page, heading):
    """The first block of code under a heading of the docs."""
    text = (CHECKOUT / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"^## {heading}\n.*?^```\w+\n(.*?)^```", text, re.DOTALL | re.MULTILINE)[1]


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def read(path):
    return path.read_bytes().decode()


def run(command, folder, **variables):
    """With the installed tf-migrate first on PATH, and apart from the user's git settings."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, **variables}
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def shell(script, folder, **variables):
    """As GitHub Actions runs `shell: bash`."""
    return run(["bash", "--norc", "-eo", "pipefail", "-c", script], folder, **variables)


def commit_all(folder):
    script = "git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm Add"
    shell(script, folder).check_returncode()


def rewritten(files, scratch):
    """What the command makes of the files."""
    lay_out(scratch, files)
    run(["tf-migrate", "rewrite"], scratch).check_returncode()
    return {name: read(scratch / name) for name in files}
