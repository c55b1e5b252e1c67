"""The mirror is read in both its layouts, and whatever is missing is named."""

import shutil
import zipfile
from dataclasses import replace

import pytest

from .shape import ROOT_FILE
from .toolchain import (
    MIRROR_VARIABLE,
    PROVIDER,
    VERSION_VARIABLE,
    MissingTool,
    Toolchain,
    full_address,
)
from .workspace import Workspace


def test_packed_mirror_gives_a_provider_that_runs(toolchain, cli_settings, tmp_path):
    version = toolchain.provider_versions[2]
    release = f"mirror-{version}/{full_address('terraform')}/{version}/{toolchain.platform}"
    packages = tmp_path / "packed" / full_address("terraform")
    packages.mkdir(parents=True)
    name = f"terraform-provider-mongodbatlas_{version}_{toolchain.platform}.zip"
    with zipfile.ZipFile(packages / name, "w") as archive:
        for path in (cli_settings[2].parent / release).iterdir():
            archive.write(path, path.name)
    packed = replace(toolchain, mirror=tmp_path / "packed", provider_versions={2: version})
    workspace = Workspace(tmp_path, packed.install(tmp_path))
    shutil.copy(ROOT_FILE, tmp_path)
    workspace.edit("root.tf", "~> 1.15", version)

    workspace.init(provider=2)

    assert "mongodbatlas_advanced_cluster" in workspace.run("providers", "schema", "-json")


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        (MIRROR_VARIABLE, "", f"{MIRROR_VARIABLE} is not set"),
        (VERSION_VARIABLE, "2.0.99", f"has no {PROVIDER} 2.0.99"),
        ("PATH", "", "`terraform` is not on PATH"),
    ],
)
def test_what_is_missing_is_named(variable, value, message, monkeypatch):
    monkeypatch.setenv(variable, value)

    with pytest.raises(MissingTool, match=message):
        Toolchain.find()
