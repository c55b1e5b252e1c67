"""A program written against the first release keeps working. released.json has its names."""

import json
from argparse import ArgumentParser
from dataclasses import fields
from importlib import import_module
from pathlib import Path

import pytest

import tf_migrate
from tf_migrate.findings import kinds_in

from ..breaking import dumps
from ..samples import BROKEN, CLUSTER, adding

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())
RULES, FINDINGS = RELEASED["rules"], RELEASED["findings"]
SEVERITIES = {name: severity for names in FINDINGS.values() for name, severity in names.items()}
HIDEABLE = [name for name, severity in FINDINGS["rewrite"].items() if severity != "error"]


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_the_flags_are_still_there(command):
    parser = ArgumentParser()
    import_module(f"tf_migrate.cli.{command}").add_arguments(parser)
    assert set(RELEASED["flags"][command]) <= set(parser._option_string_actions)


def test_every_name_is_explained(cli):
    assert [name for name in [*RULES, *SEVERITIES] if cli("explain", name).status] == []


def test_rewrite_takes_the_names(tree, cli):
    tree.write({"main.tf": CLUSTER})
    assert cli("rewrite", "--diff", "--select", ",".join(RULES)).status == 0
    assert cli("rewrite", "--diff", "--ignore", ",".join(RULES + HIDEABLE)).status == 0


def test_breaking_takes_the_names(tree, cli):
    dump = dumps.dump({dumps.ADDRESS: dumps.provider(name=dumps.attribute())})
    tree.write({"dump.json": dump})
    names = ",".join(FINDINGS["breaking"])
    assert cli("breaking", "dump.json", "dump.json", "--ignore", names).status == 0


def test_no_warning_or_note_has_become_an_error():
    kinds = kinds_in("terraform", "atlas", "workspace", "engine", "verify", "breaking")
    errors = {kind.name for kind in kinds if kind.severity == "error"}
    assert [name for name in errors if SEVERITIES.get(name, "error") != "error"] == []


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
    assert result.has_errors and not result.failed and isinstance(result.risks_plan, bool)
    assert tf_migrate.Result(result.files, result.changes, result.findings).has_errors
    finding = result.findings[0]
    assert (finding.name, finding.severity) == (finding.kind.name, finding.kind.severity)
    for value, names in [
        (result.files[0], "path before after"),
        (result.changes[0], "rule location message"),
        (finding, "kind location message excerpt subject"),
        (finding.kind, "name severity summary remedy risks_plan fatal"),
        (finding.location, "path line column end_line end_column"),
    ]:
        assert [field.name for field in fields(value)][: len(names.split())] == names.split()
