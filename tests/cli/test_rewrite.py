import json
import shlex

import pytest

from tf_migrate import migration
from tf_migrate.atlas.catalogue import all_rules

from ..samples import BROKEN, CLUSTER, READER, SHARDED, UNRELATED, VERSIONS

MODULE = {"main.tf": CLUSTER, "out.tf": READER, "versions.tf": VERSIONS}


def state_of(name):
    instance = {"attributes": {"project_id": "0123456789abcdef01234567", "name": name}}
    resource = {"mode": "managed", "type": "mongodbatlas_cluster", "name": "main"}
    return json.dumps(
        {
            "version": 4,
            "terraform_version": "1.9.0",
            "serial": 1,
            "lineage": "0",
            "resources": [{**resource, "instances": [instance]}],
        }
    )


def test_a_run_rewrites_in_place_and_says_what_to_type_next(tree, cli):
    tree.write(MODULE)
    run = cli("rewrite")
    assert (run.status, run.out) == (0, "")
    assert "tf-migrate plan" in run.err
    assert "mongodbatlas_advanced_cluster.main.name" in tree.read("out.tf")
    assert cli("rewrite", "--check") == (0, "", "Nothing to migrate.\n")


@pytest.mark.parametrize(
    ("flags", "status", "patches"),
    [("--diff", 0, 3), ("--dry-run", 0, 3), ("--check", 1, 0), ("--check --diff", 1, 3)],
)
def test_previews_write_nothing(tree, cli, flags, status, patches):
    tree.write(MODULE)
    before = tree.contents()
    run = cli("rewrite", *flags.split())
    assert (run.status, run.out.count("+++ b/"), tree.contents()) == (status, patches, before)


def test_a_machine_format_has_standard_output_to_itself(tree, cli):
    tree.write(MODULE)
    assert json.loads(cli("rewrite", "--diff", "--format", "json").out)["files"] == list(MODULE)


def test_a_preview_names_the_command_that_writes_it(tree, cli):
    tree.write({"my infra/main.tf": SHARDED, "my infra/versions.tf": VERSIONS})
    flags = ["--target", "1", "--shards", "repeat", "--exclude", "old*", "--keep-versions"]
    report = cli("rewrite", "--diff", "my infra", *flags).err
    command = report.partition("Next:\n")[2].splitlines()[0]
    assert shlex.split(command) == ["tf-migrate", "rewrite", *flags, "my infra"]


def test_an_error_finding_exits_1(tree, cli):
    tree.write(MODULE)
    assert cli("rewrite", "--target", "1").status == 1
    assert cli("rewrite", "--target", "1", "--assume-root").status == 0


def test_a_syntax_error_exits_2_and_other_modules_are_still_rewritten(tree, cli):
    tree.write({"a/main.tf": CLUSTER, "a/bad.tf": BROKEN + "# mongodbatlas", "b/main.tf": CLUSTER})
    run = cli("rewrite")
    assert run.status == 2
    assert "a/bad.tf:2:10: error[syntax-error]" in run.err and "  size = = 3" in run.err
    assert tree.read("a/main.tf") == CLUSTER != tree.read("b/main.tf")


def test_a_failed_write_exits_2_and_claims_no_change(tree, cli, read_only):
    tree.write(MODULE)
    read_only("out.tf")
    run = cli("rewrite")
    assert run.status == 2 and "out.tf: error[write-failed]" in run.err
    assert "Rewrote" not in run.err and tree.read("main.tf") == CLUSTER


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rewrite nowhere", "nowhere: No such file or directory"),
        ("rewrite ''", "a PATH is empty"),
        ("rewrite --target 3", "invalid choice"),
        ("rewrite --chec", "unrecognized arguments"),
        ("rewrite --ignore outside-path", "the nearest is 'outside-paths'"),
        ("rewrite --ignore syntax-error", "errors cannot be"),
        ("rewrite --select outside-paths", "--select: unknown name"),
        ("rewrite --state nowhere", "--state nowhere: No such file"),
        ("rewrite --state main.tf", "main.tf"),
        ("rewrite -", "give --stdin-filename"),
        ("rewrite - . --stdin-filename a.tf", "together with a PATH"),
        ("migrate", "invalid choice"),
        ("", "rewrite"),
    ],
)
def test_bad_usage_exits_2(tree, cli, arguments, message):
    tree.write(MODULE)
    run = cli(*shlex.split(arguments))
    assert (run.status, run.out, tree.read("main.tf")) == (2, "", CLUSTER)
    assert message in run.err


def test_ignore_skips_rules(tree, cli):
    tree.write(MODULE)
    cli("rewrite", "--ignore", ",".join(rule.name for rule in all_rules()))
    assert {name: tree.read(name) for name in MODULE} == MODULE


def test_ignore_hides_a_warning(tree, cli):
    tree.write({"main.tf": CLUSTER})

    def names(*flags):
        report = json.loads(cli("rewrite", "--check", "--format", "json", *flags).out)
        return {finding["name"] for finding in report["findings"]}

    warning = min(names())
    assert names("--ignore", warning) == names() - {warning}


def test_a_flag_wins_over_the_settings_file(tree, cli):
    tree.write({"db/main.tf": SHARDED, ".tf-migrate.toml": "target = 1"})
    assert 'dynamic "replication_specs"' in cli("rewrite", "db", "--diff").out
    assert "replication_specs = [" in cli("rewrite", "db", "--diff", "--target", "2").out


def test_the_state_reaches_only_the_root_module_that_it_describes(tree, cli):
    cluster = CLUSTER.replace('"ledger"', "terraform_data.marker.id") + UNRELATED
    tree.write({"prod/main.tf": cluster, "prod/trial/main.tf": cluster, "state": state_of("live")})
    flags = ("--target", "1", "--state", "state")
    run = cli("rewrite", *flags)
    assert run.status == 2 and "--state describes one root module" in run.err

    cli("rewrite", "prod", *flags)
    assert "0123456789abcdef01234567-live" in tree.read("prod/main.tf")
    assert tree.read("prod/trial/main.tf") == cluster


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(KeyboardInterrupt(), 130, "interrupted"), (KeyError("x"), 2, "internal error")],
)
def test_there_is_never_a_traceback(tree, cli, monkeypatch, error, status, message):
    def fail(*arguments, **keywords):
        raise error

    monkeypatch.setattr(migration, "rewrite", fail)
    run = cli("rewrite", "--check")
    assert (run.status, run.err.count("\n")) == (status, 1) and message in run.err


def test_a_patch_for_another_folder_cannot_apply_to_this_one(tree, cli, monkeypatch):
    tree.write({"live/main.tf": CLUSTER, "trial/main.tf": CLUSTER})
    monkeypatch.chdir("trial")
    assert cli("rewrite", "../live", "--diff").out.startswith("--- a/live/main.tf\n")
