"""Deploys examples/company, all of it in one simulated Atlas."""

import hashlib
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from .fake_atlas import events
from .fake_atlas.project import Project
from .workspace import TIMEOUT_SECONDS, CommandFailed, Workspace

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "examples" / "company"
PRODUCERS = ("envs/prod", "envs/staging", "live/reports/cluster")
READERS = ("apps/storefront", "live/reports/backup")
VARIABLES = {"TF_VAR_event_shards": "6", "TG_TF_PATH": "terraform"}
ZONES_IN_ATLAS = ["Asia", "Europe", "America"]
INSTALLED = shutil.ignore_patterns(".terraform", ".terragrunt-cache")


class Company:
    def __init__(self, workspace):
        self.workspace = workspace
        self.folder = workspace.folder
        self.variables = dict(VARIABLES)

    def offer_both_providers(self):
        """As a registry does, so that each root's constraints and lock file decide."""
        one, two = (self.workspace.cli_settings[major] for major in (1, 2))
        mirrors = "".join(path.read_text().splitlines(keepends=True)[1] for path in (one, two))
        both = one.with_name("both.tfrc")
        both.write_text(f"provider_installation {{\n{mirrors}}}\n")
        self.variables["TF_CLI_CONFIG_FILE"] = str(both)

    def report(self, *arguments, exits=(0,)):
        done = self.tf_migrate(*arguments, "--format=json")
        assert done.returncode in exits, done.stdout + done.stderr
        return json.loads(done.stdout)

    def contents(self, pattern):
        """By their path in the checkout, without what `init` installed."""
        paths = (path.relative_to(self.folder) for path in self.folder.rglob(pattern))
        own = (path for path in paths if ".terra" not in str(path.parent))
        return {str(p): (self.folder / p).read_bytes() for p in own if (self.folder / p).is_file()}

    def tf_migrate(self, *arguments):
        command = [Path(sys.executable).with_name("tf-migrate"), *arguments]
        return self._run_all([(command, ".")])[0]

    def shell(self, command):
        (done,) = self._run_all([(["bash", "-c", command], ".")])
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def run(self, folders, *arguments):
        """Terraform or Terragrunt, in all of the folders at once."""
        commands = [([self._program(folder), *arguments], folder) for folder in folders]
        for (command, folder), done in zip(commands, self._run_all(commands), strict=True):
            if done.returncode:
                raise CommandFailed(f"{' '.join(command)} in {folder}:\n{done.stdout}{done.stderr}")

    def _program(self, folder):
        return "terragrunt" if (self.folder / folder / "terragrunt.hcl").exists() else "terraform"

    def _run_all(self, commands):
        with self.workspace.environment() as environment:

            def run(command, folder):
                return subprocess.run(
                    command,
                    cwd=self.folder / folder,
                    env=environment | self.variables,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                    timeout=TIMEOUT_SECONDS,
                )

            with ThreadPoolExecutor(len(commands)) as pool:
                return list(pool.map(run, *zip(*commands, strict=True)))


def deployed_company(toolchain, cli_settings, cache, folder):
    """A private copy in `folder`, as a fresh checkout has it: no root is initialised."""
    versions = toolchain.program_versions["terraform"], toolchain.provider_versions[1]
    kept = cache / "-".join(["company", *versions, _fingerprint()])
    if not kept.exists():
        with TemporaryDirectory(dir=cache) as staging:
            fresh = Workspace(Path(staging) / "fresh", cli_settings)
            _deploy(fresh)
            shutil.copytree(fresh.folder, Path(staging) / "copy", ignore=INSTALLED).rename(kept)
    return Company(Workspace(kept, cli_settings).copy_to(folder))


def _deploy(workspace):
    shutil.copytree(EXAMPLE, workspace.folder, ignore=INSTALLED)
    company = Company(workspace)
    for folders in (PRODUCERS, READERS):
        company.run(folders, "init")
        company.run(folders, "apply", "-auto-approve")
    with workspace.atlas() as project:
        events.auto_scale(_only(project, "events"), instance_size="M50", disk_size_gb=200)
        events.auto_scale(_only(project, "reports"), instance_size="M40", disk_size_gb=80)
        events.order_zones(_only(project, "customers"), ZONES_IN_ATLAS)
    company.run(PRODUCERS, "apply", "-refresh-only", "-auto-approve")
    company.run(PRODUCERS + READERS, "plan", "-detailed-exitcode")


def _only(project, name):
    return Project(clusters={name: project.clusters[name]})


def _fingerprint():
    sources = (path for path in EXAMPLE.rglob("*") if path.suffix in (".tf", ".tfvars", ".hcl"))
    files = sorted([*sources, *(HERE / "fake_atlas").glob("*.py")])
    contents = [path.read_bytes() for path in files if not path.name.endswith(".tftest.hcl")]
    return hashlib.sha256(repr([contents, ZONES_IN_ATLAS]).encode()).hexdigest()[:16]
