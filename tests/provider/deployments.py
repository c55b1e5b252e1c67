"""Deploys the shapes side by side, since the provider sleeps three minutes after each creation."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from .workspace import Workspace


class Deployments:
    """Deployed shapes are kept in `cache`, so only the first run of a shape has to wait."""

    def __init__(self, shapes, toolchain, cli_settings, cache, scratch):
        self._cli_settings = cli_settings
        self._toolchain = toolchain
        self._cache = cache
        self._scratch = scratch
        wanted = [(name, program) for name, shape in shapes.items() for program in shape.programs]
        self._pool = ThreadPoolExecutor(len(wanted))
        self._deployed = {
            (name, program): self._pool.submit(self._deploy, shapes[name], program)
            for name, program in wanted
        }

    def copy(self, name, folder, program="terraform"):
        """A private copy of a deployed shape in `folder`, once that shape is ready."""
        return self._deployed[name, program].result().copy_to(folder)

    def close(self):
        self._pool.shutdown()

    def _deploy(self, shape, program):
        versions = self._toolchain.program_versions[program], self._toolchain.provider_versions[1]
        label = "-".join([shape.folder.name, program, *versions, shape.fingerprint()])
        kept = Workspace(self._cache / label, self._cli_settings, program, preview=shape.preview)
        if not kept.folder.exists():
            fresh = replace(kept, folder=self._scratch / label)
            shape.deploy(fresh)
            # Renamed last, so that an interrupted copy is never taken for a deployment.
            with TemporaryDirectory(dir=self._cache) as staging:
                fresh.copy_to(Path(staging) / label).folder.rename(kept.folder)
        return kept
