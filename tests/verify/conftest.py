import json
from dataclasses import dataclass

import pytest


@dataclass
class Report:
    status: int
    findings: list
    files: list

    @property
    def names(self):
        return [finding["name"] for finding in self.findings]

    @property
    def text(self):
        return "\n".join(finding["message"] for finding in self.findings)

    @property
    def places(self):
        return [(finding["path"], finding["line"]) for finding in self.findings]


@pytest.fixture
def verify(tree, cli):
    """Runs the command on a plan, in a folder with these files or this main.tf."""

    def run(plan, files={}, *flags):  # noqa: B006
        tree.write({"main.tf": files} if isinstance(files, str) else files)
        done = cli("verify", "-", "--format=json", *flags, stdin=json.dumps(plan))
        assert done.out, done.err
        report = json.loads(done.out)
        return Report(done.status, report["findings"], report["files"])

    return run


@pytest.fixture
def adopting():
    """A module overrides this to have every cluster of its plans adopted."""
    return False


@pytest.fixture
def fix(verify, adopting):
    def run(plan, files, *flags):
        adopted = [f"--adopt={each['address']}" for each in plan["resource_changes"] if adopting]
        return verify(plan, files, *flags, "--fix", *adopted)

    return run


@pytest.fixture
def fixed(fix, tree):
    """main.tf after `--fix`. A second run with the same, now stale, plan must change nothing."""

    def run(plan, files, *flags):
        report = fix(plan, files, *flags)
        assert (report.status, bool(report.files)) == (1, True), report.text
        assert fix(plan, {}, *flags).files == []
        return tree.read("main.tf")

    return run


@pytest.fixture
def declined(fix):
    """What `--fix` says when it changes nothing."""

    def run(plan, files, *flags):
        report = fix(plan, files, *flags)
        assert (report.status, report.files) == (1, [])
        return report.text

    return run
