"""The commands of docs/pipelines.md work as they are written."""

import os
import re

import pytest

from ..integrations.project import SCRIPTS, documented, needs
from .samples import MOVED, OLD, apply

pytestmark = needs("terraform")


@pytest.mark.parametrize(("service", "saved"), [("Atlantis", "a"), ("Spacelift", "spacelift.plan")])
def test_a_recipe_passes_a_move_and_stops_a_change(tree, sh, monkeypatch, service, saved):
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    for name, file in [("HOME", "."), ("PLANFILE", saved), ("SHOWFILE", "a.json")]:
        monkeypatch.setenv(name, str(tree.root / file))
    steps = re.findall(r"- (?:run: )?(t.*)", documented("pipelines.md", service))
    script = " && ".join([f"terraform plan -out={saved}", *(f"({step})" for step in steps)])
    tree.write({"main.tf": OLD})
    sh(apply("."))

    tree.write({"main.tf": MOVED})
    assert "The plan is safe to apply." in sh(script)
    tree.write({"main.tf": MOVED.replace("M30", "M40")})
    assert "other changes" in sh(f"! ({script})")
