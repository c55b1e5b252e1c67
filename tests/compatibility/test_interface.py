"""A program written against a release keeps working. released.json has the names that it shows."""

import json
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pytest

import tf_migrate

from ..breaking import dumps
from ..samples import BROKEN, CLUSTER, adding

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())
RULES, HIDEABLE = RELEASED["rules"], RELEASED["hideable"]


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_the_flags_are_still_there(command):
    parser = ArgumentParser()
    import_module(f"tf_migrate.cli.{command}").add_arguments(parser)
    assert set(RELEASED["flags"][command]) <= set(parser._option_string_actions)


def test_rewrite_takes_the_names(tree, cli):
    tree.write({"main.tf": CLUSTER})
    assert cli("rewrite", "--diff", "--select", ",".join(RULES)).status == 0
    assert cli("rewrite", "--diff", "--ignore", ",".join(RULES + HIDEABLE["rewrite"])).status == 0


def test_a_settings_file_opens_with_any_name_that_it_could_ignore(tree, cli):
    settings = f"version = 1\nignore = {json.dumps(RULES + HIDEABLE['rewrite'])}\n"
    tree.write({"main.tf": CLUSTER, ".tf-migrate.toml": settings})
    run = cli("rewrite", "--diff")
    assert run.status == 0, run.err


def test_breaking_takes_the_names(tree, cli):
    dump = dumps.dump({dumps.ADDRESS: dumps.provider(name=dumps.attribute())})
    tree.write({"dump.json": dump})
    names = ",".join(HIDEABLE["breaking"])
    assert cli("breaking", "dump.json", "dump.json", "--ignore", names).status == 0


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (CLUSTER, ["--diff"], 0),
        (CLUSTER, ["--check"], 1),
        (adding(CLUSTER, "colour = 1"), [], 1),
        (CLUSTER + BROKEN, [], 2),
        (CLUSTER, ["--target", "3"], 2),
    ],
)
def test_the_exit_statuses(tree, cli, text, flags, status):
    tree.write({"main.tf": text})
    assert cli("rewrite", *flags).status == status


def test_the_keys_of_the_json_report(tree, cli):
    tree.write({"a/main.tf": CLUSTER, "b/main.tf": adding(CLUSTER, "colour = 1")})
    report = json.loads(cli("rewrite", "--format", "json").out)
    assert (report["files"], report["written"]) == (["a/main.tf"], True)
    assert isinstance(report["risks_plan"], bool)
    place = {"path", "line", "column", "message"}
    assert report["changes"][0].keys() >= place | {"rule"}
    assert report["findings"][0].keys() >= place | {"name", "severity", "remedy"}


def test_the_exports_and_what_they_return(tree):
    assert set(tf_migrate.__all__) >= {"Options", "Result", "UsageError", "rewrite"}
    options = tf_migrate.Options(
        target=2,
        shards="repeat",
        select=(),
        ignore=(),
        exclude=(),
        keep_versions=True,
        assume_root=True,
    )
    tree.write({"a/main.tf": CLUSTER, "b/main.tf": adding(CLUSTER, "colour = 1")})
    result = tf_migrate.rewrite("a", Path("b"), options=options, write=False)
    assert result.has_errors and not result.failed
    [file], finding = result.files, next(f for f in result.findings if f.severity == "error")
    assert (file.path, file.before) == (tree.root / "a/main.tf", CLUSTER) and "moved" in file.after
    assert finding.name == "unknown-argument"
    assert finding.location.path == tree.root / "b/main.tf" and finding.location.line > 1
