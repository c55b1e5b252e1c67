import io
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tf_migrate.cli import main


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(program): skipped unless that program is on PATH")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        if not shutil.which(mark.kwargs["program"]):
            pytest.skip(f"{mark.kwargs['program']} is not on PATH")


@pytest.fixture(scope="session", autouse=True)
def default_terraform_settings(tmp_path_factory):
    """The machine's own settings would reach every Terraform that a test starts."""
    settings = tmp_path_factory.mktemp("settings") / "empty.tfrc"
    settings.touch()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("TF_") and not name.startswith("TF_MIGRATE_"):
                patch.delenv(name)
        patch.setenv("TF_CLI_CONFIG_FILE", str(settings))
        patch.setenv("CHECKPOINT_DISABLE", "1")
        yield


class Tree:
    """The working directory of one test."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        """Text and bytes are written exactly. A Path makes a link to it."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def contents(self):
        """Every file, hidden ones included."""
        files = (path for path in self.root.rglob("*") if path.is_file())
        return {self.name(path): path.read_bytes() for path in files}

    def name(self, path):
        return path.relative_to(self.root).as_posix()


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Tree(tmp_path.resolve())


@pytest.fixture
def read_only(monkeypatch):
    """Takes away the right to write a file. Root has it regardless, so is told what others are."""

    def access(path, mode, real=os.access):
        return real(path, mode) and (mode != os.W_OK or bool(os.stat(path).st_mode & 0o200))

    monkeypatch.setattr(os, "access", access)
    return lambda path: os.chmod(path, 0o444)


@pytest.fixture
def cli(capsysbinary, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            status = main(list(arguments))
        except SystemExit as exit:
            status = exit.code
        out, err = capsysbinary.readouterr()
        return Run(status, out.decode(errors="surrogateescape"), err.decode())

    return run
