"""Each folder in cases/ is rewritten for each target, and compared with its files in snapshots/."""

import shutil
import subprocess
from collections import Counter
from pathlib import Path

import hcl2
import pytest
from lark import LarkError
from syrupy.extensions.single_file import SingleFileSnapshotExtension

from tf_migrate import Options, rewrite
from tf_migrate.hcl.syntax.parser import parse

CASES = Path(__file__).with_name("cases")
SNAPSHOTS = CASES.parents[1] / "snapshots"


def targets_of(case):
    listed = case / "targets"
    return map(int, listed.read_text().split()) if listed.exists() else (1, 2)


ROUTES = [(case.name, target) for case in sorted(CASES.iterdir()) for target in targets_of(case)]
each_route = pytest.mark.parametrize("case, target", ROUTES)


class TerraformFile(SingleFileSnapshotExtension):
    """In binary mode, which keeps line endings."""

    file_extension = "tf"

    @classmethod
    def dirname(cls, *, test_location):
        return str(SNAPSHOTS / test_location.basename)


def migrate(folder, target, **options):
    return rewrite(folder, options=Options(target=target, assume_root=True, **options), write=True)


def copy(case, folder, saved=bytes):
    shutil.copytree(CASES / case, folder)
    for path in folder.rglob("*.tf*"):
        path.write_bytes(saved(path.read_bytes()))
    return folder.resolve()


def is_read_by_hcl2(text):
    """It refuses some valid files, such as those with a comment between two labels."""
    try:
        return bool(hcl2.loads(text))
    except LarkError:
        return False


def comments(text):
    return Counter(comment.text for comment in parse(text).comments)


@each_route
def test_rewrite(case, target, snapshot, tmp_path):
    """One file for each route: the findings as comments, then every file that changed."""
    folder = copy(case, tmp_path / case)
    result = migrate(folder, target)
    parts = [
        f"# {at.path.relative_to(folder).as_posix()}:{at.line}: {finding.name}: {finding.message}\n"
        for finding in result.findings
        for at in [finding.location]
    ]
    parts += [f"\n# ==> {f.path.relative_to(folder).as_posix()}\n{f.after}" for f in result.files]
    assert "".join(parts).lstrip().encode() == snapshot(extension_class=TerraformFile)


@each_route
@pytest.mark.parametrize("shards", ["dynamic", "repeat"])
def test_the_result_parses_keeps_comments_and_is_settled(case, target, shards, tmp_path):
    folder = copy(case, tmp_path / case)
    result = migrate(folder, target, shards=shards)
    assert result.files and not result.has_errors
    for file in result.files:
        assert is_read_by_hcl2(file.after) or not is_read_by_hcl2(file.before)
        assert not comments(file.before) - comments(file.after)
        assert file.after.count("\n\n\n") <= file.before.count("\n\n\n")
    assert migrate(folder, target, shards=shards).files == []


@each_route
def test_a_file_saved_on_windows_gives_the_same_result(case, target, tmp_path):
    def on_windows(data):
        return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")

    clean = migrate(copy(case, tmp_path / "clean"), target)
    saved = migrate(copy(case, tmp_path / "saved", on_windows), target)
    assert [f.after.encode() for f in saved.files] == [
        on_windows(f.after.encode()) for f in clean.files
    ]


@pytest.mark.needs(program="terraform")
@pytest.mark.parametrize("target", [1, 2])
def test_formatted_files_stay_formatted(target, tmp_path):
    def unformatted():
        command = ["terraform", "fmt", "-check", "-recursive"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    shutil.copytree(CASES, tmp_path, dirs_exist_ok=True)
    before = unformatted()
    assert migrate(tmp_path, target).files
    assert set(unformatted().split()) <= set(before.split())
