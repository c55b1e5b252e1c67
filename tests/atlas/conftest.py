import json
from typing import NamedTuple

import pytest

from tf_migrate import Options, rewrite

# The samples are too small to have a constraint, to state their nodes and shards, or to be valid.
EVERYWHERE = ("no-provider-constraint", "assumed-topology", "not-compared")


class Migrated(NamedTuple):
    changed: dict[str, str]
    findings: list[tuple[str, str, int]]  # Name, file and line.

    def names(self):
        return [name for name, _, _ in self.findings]


@pytest.fixture
def migrate(tree):
    def run(files, **options):
        tree.write(files if isinstance(files, dict) else {"main.tf": files})
        result = rewrite(".", options=Options(**{"ignore": EVERYWHERE} | options))
        places = [(f.name, tree.name(f.location.path), f.location.line) for f in result.findings]
        return Migrated({tree.name(file.path): file.after for file in result.files}, places)

    return run


@pytest.fixture
def run(tree, cli):
    """Writes the files, rewrites them in place, and gives the findings."""

    def run(files, *flags):
        tree.write(files)
        printed = cli("rewrite", "--format", "json", *flags)
        return json.loads(printed.out)["findings"]

    return run
