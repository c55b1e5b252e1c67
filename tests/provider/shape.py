"""The provider 1.x configurations under shapes/, and how one is brought to life."""

import hashlib
import shutil
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from .fake_atlas import events
from .workspace import Workspace

HERE = Path(__file__).parent
ROOT_FILE = HERE / "shapes" / "root.tf"
AS_CREATED = "atlas-as-created.json"


@dataclass(frozen=True)
class Shape:
    """A folder of configuration. The other fields come from its optional shape.toml."""

    folder: Path
    targets: list = field(default_factory=lambda: [1, 2])
    programs: list = field(default_factory=lambda: ["terraform"])
    events: dict = field(default_factory=dict)
    warnings: list = field(default_factory=list)
    preview: bool = False
    needs_state: bool = False

    @classmethod
    def read(cls, folder):
        settings = folder / "shape.toml"
        return cls(folder, **tomllib.loads(settings.read_text() if settings.exists() else ""))

    def fingerprint(self):
        """Changes with anything in the tests that decides what deploying this shape gives."""
        files = [ROOT_FILE, *self.folder.rglob("*.tf"), *(HERE / "fake_atlas").glob("*.py")]
        contents = [path.read_bytes() for path in sorted(files)]
        return hashlib.sha256(repr([contents, self.events]).encode()).hexdigest()[:16]

    def copy_to(self, folder):
        shutil.copytree(self.folder, folder)
        shutil.copy(ROOT_FILE, folder)

    def deploy(self, workspace: Workspace):
        """Applies the shape with provider 1.x, lets its events happen, and expects no drift."""
        self.copy_to(workspace.folder)
        workspace.init(provider=1)
        workspace.apply()
        shutil.copy(workspace.folder / "atlas.json", workspace.folder / AS_CREATED)
        with workspace.atlas() as project:
            for name, arguments in self.events.items():
                getattr(events, name)(project, **arguments)
        workspace.run("apply", "-refresh-only", "-auto-approve")
        drift = workspace.plan().summary()
        assert not drift, f"{self.folder.name} drifts before any rewrite: {drift}"


SHAPES = {
    path.name: Shape.read(path) for path in sorted(ROOT_FILE.parent.iterdir()) if path.is_dir()
}
