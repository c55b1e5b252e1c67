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
def fixed(verify, tree):
    """main.tf after `--fix`. A second run with the same, now stale, plan must change nothing."""

    def run(plan, files):
        report = verify(plan, files, "--fix")
        assert (report.status, bool(report.files)) == (1, True), report.text
        assert verify(plan, {}, "--fix").files == []
        return tree.read("main.tf")

    return run


@pytest.fixture
def declined(verify):
    """What `--fix` says when it changes nothing."""

    def run(plan, files, *flags):
        report = verify(plan, files, "--fix", *flags)
        assert (report.status, report.files) == (1, [])
        return report.text

    return run
