import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def mirror(tmp_path_factory, monkeypatch):
    """The only place that providers come from, so nothing reaches the network."""
    home = tmp_path_factory.mktemp("home")
    (home / "mirror").mkdir()
    settings = f'provider_installation {{\n  filesystem_mirror {{ path = "{home}/mirror" }}\n}}\n'
    (home / "tfrc").write_text(settings)
    for name in [name for name in os.environ if name.startswith(("TF_", "TG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(home / "tfrc"))
    monkeypatch.setenv("CHECKPOINT_DISABLE", "1")
    for name in ("TG_TF_PATH", "TERRAGRUNT_TFPATH"):
        monkeypatch.setenv(name, "terraform")
    return home / "mirror"


@pytest.fixture
def sh(tree):
    """Runs a script as the user would, and returns what it printed."""

    def run(script):
        done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def wrap(tmp_path_factory, monkeypatch):
    """Puts Python code in front of `terraform`. It has `words`, and `real` runs Terraform."""
    folder = tmp_path_factory.mktemp("bin")
    lead = f"""\
#!{sys.executable}
import json, os, subprocess, sys
words = sys.argv[1:]
real = [{shutil.which("terraform")!r}, *words]
"""

    def install(code):
        (folder / "terraform").write_text(f"{lead}{code}\nos.execv(real[0], real)\n")
        (folder / "terraform").chmod(0o755)
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    return install
