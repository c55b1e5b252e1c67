"""What a release read or left behind. migrated/ has its output: of 6c52f4b, unless a name says."""

import json
import shutil
from pathlib import Path
from zlib import crc32

import pytest

from tf_migrate import Options, rewrite

from ..samples import CLUSTER, READER, SHARDED, VERSIONS

MIGRATED = Path(__file__).with_name("migrated")
SETTINGS = """\
version = 1
target = 1
shards = "repeat"
keep-versions = true
assume-root = true
select = ["advanced-cluster", "num-shards", "provider-version"]
ignore = ["first-plan"]
exclude = ["vendor"]
"""


@pytest.mark.parametrize(
    "folder", sorted(MIGRATED.glob("*/*")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_what_it_migrated_is_left_alone(folder, tmp_path):
    target = int(folder.parent.name.removeprefix("target-"))
    copy = shutil.copytree(folder, tmp_path / folder.name)
    result = rewrite(copy, options=Options(target=target, assume_root=True))
    assert [file.after for file in result.files] == [file.before for file in result.files]
    assert not result.has_errors


def test_a_version_1_settings_file(tree):
    main = VERSIONS.replace("1.41", "1.10") + CLUSTER + SHARDED
    tree.write({".tf-migrate.toml": SETTINGS, "main.tf": main, "vendor/main.tf": CLUSTER})
    result = rewrite()
    [file] = result.files
    assert "removed {" in file.after and "~> 1.10" in file.after
    assert file.after.count("replication_specs {") == 3 and "range(" not in file.after
    assert "first-plan" not in [finding.name for finding in result.findings]


def test_the_suppression_comment(tree):
    tree.write({"main.tf": "# tf-migrate-ignore: until the audit\n" + CLUSTER})
    assert rewrite().files == []


@pytest.mark.parametrize("has_old_checksums", [False, True])
@pytest.mark.parametrize("swapped", [0, 1, 2])
def test_a_journal(tree, swapped, has_old_checksums):
    old = {"db/main.tf": CLUSTER, "db/outputs.tf": READER}
    tree.write(old)
    new = {tree.name(file.path): file.after for file in rewrite().files}
    record = {Path(name).name: crc32(text.encode()) for name, text in new.items()}
    journal = {"files": record}
    if has_old_checksums:
        journal["old"] = {Path(name).name: crc32(text.encode()) for name, text in old.items()}
    tree.write({"db/.tf-migrate-journal": json.dumps(journal)})
    for index, name in enumerate(old):
        copy = name.replace("/", "/.") + ".tf-migrate"
        tree.write({f"{copy}-old": old[name]})
        tree.write({name if index < swapped else f"{copy}-new": new[name]})

    result = rewrite(write=True)
    assert result.findings[0].name == "interrupted-write-recovered" and not result.has_errors
    assert tree.contents() == {name: text.encode() for name, text in new.items()}
