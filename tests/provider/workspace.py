"""A Terraform root module together with its state and its own simulated Atlas project."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from .fake_atlas.project import Project
from .fake_atlas.server import serving
from .plans import Plan

PLAN_FILE = "saved.tfplan"
TIMEOUT_SECONDS = 1800
# Applies mostly sleep, so memory limits how many can run at once. Everything else waits for a core.
APPLIES = threading.Semaphore(int(os.environ.get("TF_MIGRATE_PROVIDER_APPLIES", "8")))
CORES = threading.Semaphore(os.cpu_count())


class CommandFailed(Exception):
    pass


@dataclass
class Workspace:
    folder: Path
    cli_settings: dict
    program: str = "terraform"
    provider: int = 1
    preview: bool = False  # Provider 1.x takes advanced clusters in attribute syntax.

    def copy_to(self, folder):
        """An independent copy, Atlas included. It needs `init` before anything else."""
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns(".terraform"))
        return replace(self, folder=folder)

    @contextmanager
    def atlas(self):
        """The simulated project. Changes to it are kept."""
        store = self.folder / "atlas.json"
        project = Project(**json.loads(store.read_text())) if store.exists() else Project()
        try:
            yield project
        finally:
            store.write_text(json.dumps(asdict(project)))

    def edit(self, file_name, old, new):
        path = self.folder / file_name
        text = path.read_text()
        assert old in text, f"{old!r} is not in {path}"
        path.write_text(text.replace(old, new))

    def init(self, provider):
        """Switches to major version `provider`, if the configuration's constraints admit it."""
        self.provider = provider
        self.run("init", "-upgrade")

    def plan(self):
        self.run("plan", f"-out={PLAN_FILE}")
        return Plan(json.loads(self.run("show", "-json", PLAN_FILE)))

    def apply(self, *flags):
        with APPLIES:
            self._terraform("apply", "-auto-approve", "-parallelism=50", *flags)

    def run(self, *arguments):
        """Runs Terraform or OpenTofu, and returns what it printed."""
        with CORES:
            return self._terraform(*arguments)

    def tf_migrate(self, *arguments):
        command = [Path(sys.executable).with_name("tf-migrate"), *arguments]
        with CORES:
            return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def tf_migrate_with_atlas(self, *arguments):
        """For the commands that start Terraform."""
        command = [Path(sys.executable).with_name("tf-migrate"), *arguments]
        with CORES, self.environment() as environment:
            return subprocess.run(
                command, cwd=self.folder, env=environment, capture_output=True, text=True
            )

    def rewrite(self, target, *flags):
        """Runs the product, and returns its findings."""
        done = self.tf_migrate("rewrite", f"--target={target}", "--format=json", *flags)
        if done.returncode:
            raise CommandFailed(f"tf-migrate in {self.folder}:\n{done.stdout}{done.stderr}")
        return json.loads(done.stdout)["findings"]

    @contextmanager
    def environment(self):
        """Serves this workspace's Atlas, and yields the environment in which to reach it."""
        with self.atlas() as project, serving(project) as url:
            yield self._environment(url)

    def _terraform(self, *arguments):
        with self.environment() as environment:
            done = subprocess.run(
                [self.program, *arguments],
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=TIMEOUT_SECONDS,
            )
        if done.returncode:
            command = " ".join([self.program, *arguments])
            raise CommandFailed(f"{command} in {self.folder}:\n{done.stderr or done.stdout}")
        return done.stdout

    def _environment(self, url):
        """Built from nothing, so that no real key, proxy or Atlas address reaches the provider."""
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.cli_settings[self.provider].parent),
            "CHECKPOINT_DISABLE": "1",
            "TF_CLI_ARGS_init": "-no-color",
            "TF_CLI_ARGS_plan": "-no-color",
            "TF_CLI_ARGS_apply": "-no-color",
            "TF_CLI_CONFIG_FILE": str(self.cli_settings[self.provider]),
            "MONGODB_ATLAS_BASE_URL": url,
            "MONGODB_ATLAS_PREVIEW_PROVIDER_V2_ADVANCED_CLUSTER": str(self.preview).lower(),
            "MONGODB_ATLAS_PUBLIC_KEY": "made-up",
            "MONGODB_ATLAS_PRIVATE_KEY": "made-up",
        }
