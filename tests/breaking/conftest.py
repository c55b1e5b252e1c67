import json
from textwrap import dedent

import pytest

from tf_migrate.cli import main

from .dumps import ADDRESS, dump, provider


class Upgrade:
    """Two dumps and a folder named infra, in the working directory."""

    def __init__(self, root, capsys):
        self.root, self._capsys = root, capsys

    def schemas(self, old, new):
        self.dumps({ADDRESS: provider(**old)}, {ADDRESS: provider(**new)})

    def dumps(self, old, new):
        (self.root / "old.json").write_bytes(dump(old))
        (self.root / "new.json").write_bytes(dump(new))

    def write(self, text, name="main.tf"):
        path = self.root / "infra" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(dedent(text).lstrip("\n").encode())

    def read(self, name="main.tf"):
        return (self.root / "infra" / name).read_bytes().decode()

    def run(self, *arguments):
        status = main(["breaking", "old.json", "new.json", *arguments])
        return status, *self._capsys.readouterr()

    def findings(self, *arguments):
        _, out, _ = self.run("infra", "--format", "json", *arguments)
        return json.loads(out)["findings"]


@pytest.fixture
def upgrade(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Upgrade(tmp_path, capsys)
