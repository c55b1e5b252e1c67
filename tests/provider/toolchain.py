"""Finds Terraform, OpenTofu and the two provider releases, and keeps them off the network."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tf_migrate.atlas.provider_schema import TESTED_RELEASE

MIRROR_VARIABLE = "TF_MIGRATE_PROVIDER_MIRROR"
VERSION_VARIABLE = "TF_MIGRATE_PROVIDER_2_VERSION"
PROGRAMS = ("terraform", "tofu")
PROVIDER = "mongodb/mongodbatlas"
OFFLINE = os.environ | {"CHECKPOINT_DISABLE": "1"}


class MissingTool(Exception):
    pass


@dataclass(frozen=True)
class Toolchain:
    mirror: Path
    platform: str
    program_versions: dict
    provider_versions: dict  # By major version, which is also the migration target.

    @classmethod
    def find(cls):
        if not os.environ.get(MIRROR_VARIABLE):
            raise MissingTool(
                f"{MIRROR_VARIABLE} is not set. Point it at a folder filled by "
                "`terraform providers mirror`: see docs/provider-tests.md."
            )
        reports = {program: _version_report(program) for program in PROGRAMS}
        toolchain = cls(
            mirror=Path(os.environ[MIRROR_VARIABLE]).resolve(),
            platform=reports["terraform"]["platform"],
            program_versions={name: r["terraform_version"] for name, r in reports.items()},
            provider_versions=TESTED_RELEASE
            | {2: os.environ.get(VERSION_VARIABLE) or TESTED_RELEASE[2]},
        )
        for version in toolchain.provider_versions.values():
            toolchain.package(version)
        return toolchain

    def __str__(self):
        programs = ", ".join(" ".join(pair) for pair in self.program_versions.items())
        return f"{programs}, provider {' and '.join(self.provider_versions.values())}"

    def package(self, version):
        """The release in the mirror: a zip file or an unpacked folder."""
        folder = self.mirror / full_address("terraform")
        packed = folder / f"terraform-provider-mongodbatlas_{version}_{self.platform}.zip"
        for package in (folder / version / self.platform, packed):
            if package.exists():
                return package
        raise MissingTool(
            f"{self.mirror} has no {PROVIDER} {version} for {self.platform}. Add it with "
            f"`terraform providers mirror`, or name another 2.x release in {VERSION_VARIABLE}."
        )

    def install(self, folder):
        """Returns, by major version, CLI settings under which only that release can be had."""
        settings = {}
        for major, version in self.provider_versions.items():
            unpacked = _unpack(self.package(version), folder / f"unpacked-{version}")
            mirror = folder / f"mirror-{version}"
            for program in PROGRAMS:
                release = mirror / full_address(program) / version
                shutil.copytree(unpacked, release / self.platform, copy_function=os.symlink)
            settings[major] = folder / f"{version}.tfrc"
            settings[major].write_text(
                f'provider_installation {{\n  filesystem_mirror {{ path = "{mirror}" }}\n}}\n'
            )
        return settings


@cache
def full_address(program):
    """The provider's address under this program's default registry, as a mirror spells it."""
    requirement = {"required_providers": {"mongodbatlas": {"source": PROVIDER}}}
    with TemporaryDirectory() as folder:
        Path(folder, "main.tf.json").write_text(json.dumps({"terraform": requirement}))
        listing = subprocess.check_output(
            [program, "providers"], cwd=folder, env=OFFLINE, text=True
        )
    return re.search(r"provider\[(.*?)\]", listing)[1]


def _version_report(program):
    if not shutil.which(program):
        raise MissingTool(f"`{program}` is not on PATH. These tests need both of {PROGRAMS}.")
    return json.loads(subprocess.check_output([program, "version", "-json"], env=OFFLINE))


def _unpack(package, folder):
    if package.is_dir():
        return package
    with zipfile.ZipFile(package) as archive:
        archive.extractall(folder)
    for executable in folder.glob("terraform-provider-*"):
        executable.chmod(0o755)
    return folder
