from pathlib import Path

import pytest

from tf_migrate import Options, UsageError
from tf_migrate.atlas.catalogue import all_rules
from tf_migrate.findings import Severity, kinds_in
from tf_migrate.migration import Settings

RULE = all_rules()[0].name
ERROR = next(kind.name for kind in kinds_in("atlas") if kind.severity is Severity.ERROR)


@pytest.fixture
def options(tree):
    def read(text, **flags):
        tree.write({".tf-migrate.toml": text})
        return Settings(**flags).at(Path("envs/prod/main.tf"))

    return read


def test_every_key(options, tree):
    text = f"""
        version = 1
        target = 1
        shards = "repeat"
        keep-versions = true
        assume-root = true
        select = ["{RULE}"]
        ignore = ["outside-paths"]
        exclude = ["vendor", "envs/old"]
    """
    assert options(text) == Options(
        target=1,
        shards="repeat",
        keep_versions=True,
        assume_root=True,
        select=(RULE,),
        ignore=("outside-paths",),
        exclude=(f"{tree.root}/**/vendor", f"{tree.root}/envs/old"),
    )


def test_a_file_as_windows_saves_it(options):
    assert options("\ufefftarget = 1\r\nshards = 'repeat'") == Options(target=1, shards="repeat")


def test_only_the_nearest_file_counts(options, tree):
    tree.write({"envs/.tf-migrate.toml": 'shards = "repeat"'})
    assert options("target = 1") == Options(shards="repeat")


def test_flags_win(options):
    text = f'target = 1\nkeep-versions = true\nignore = ["{RULE}"]'
    flags = {"target": 2, "keep_versions": False, "select": (RULE,)}
    assert options(text, **flags) == Options(**flags)


def test_exclusions_add_up(options, tree):
    assert options('exclude = ["a/b"]', exclude=("c",)).exclude == (f"{tree.root}/a/b", "c")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ntraget = 1", ":2: unknown key 'traget'; the nearest is 'target'"),
        ("keep_versions = true", ":1: unknown key 'keep_versions'; the nearest is 'keep-versions'"),
        ("target = 3", ":1: target must be 1 or 2"),
        ("target = true", ":1: target must be 1 or 2"),
        ('shards = "copy"', ':1: shards must be "dynamic" or "repeat"'),
        ("assume-root = 1", ":1: assume-root must be true or false"),
        ('exclude = "vendor"', ":1: exclude must be a list of strings"),
        (f'select = ["{RULE}x"]', f":1: select: unknown name '{RULE}x'; the nearest is '{RULE}'"),
        (f'ignore = ["{ERROR}"]', f":1: ignore: '{ERROR}' is an error, and errors cannot be"),
        ("future = 1\nversion = 2", ":2: this release reads only version = 1"),
        ("target =", ": not valid TOML: "),
        (b"\n# \xff", ":2: byte 0xff is not valid UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(options, text, message):
    with pytest.raises(UsageError) as raised:
        options(text)
    assert str(raised.value).startswith(f".tf-migrate.toml{message}")
