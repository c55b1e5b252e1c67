import os
from pathlib import Path

import pytest

import tf_migrate
from tf_migrate import Options, migration
from tf_migrate.atlas import migrate as rules
from tf_migrate.engine import pool
from tf_migrate.hcl.syntax.limits import MAX_DEPTH
from tf_migrate.terraform.config.module import Outcome

from ..samples import CLUSTER, READER, SHARDED, VERSIONS, call
from ..workspace.test_write import kill_between_swaps

TWO_MODULES = {"a/main.tf": CLUSTER, "a/out.tf": READER, "b/main.tf": CLUSTER}


def changed(tree, result):
    return [tree.name(file.path) for file in result.files]


def errors(result):
    return [finding.name for finding in result.findings if finding.severity == "error"]


def test_the_api_writes_only_when_asked_and_then_what_it_showed(tree):
    tree.write(TWO_MODULES)
    before = tree.contents()
    preview = tf_migrate.rewrite(".")
    assert changed(tree, preview) == list(TWO_MODULES) and tree.contents() == before
    tf_migrate.rewrite(".", write=True)
    assert tree.contents() == {tree.name(f.path): f.after.encode() for f in preview.files}
    assert tf_migrate.rewrite(".").files == []


@pytest.mark.parametrize(
    ("error", "name"), [(KeyError("size"), "internal-error"), (MemoryError(), "out-of-memory")]
)
def test_a_crash_in_the_rules_costs_one_group(tree, monkeypatch, error, name):
    def migrate(modules, *arguments, real=rules.migrate, **keywords):
        if modules[0].folder.name == "a":
            raise error
        return real(modules, *arguments, **keywords)

    monkeypatch.setattr(rules, "migrate", migrate)
    tree.write(TWO_MODULES)
    result = tf_migrate.rewrite(".", write=True)
    assert (changed(tree, result), errors(result)) == (["b/main.tf"], [name])
    assert result.failed and tree.read("a/main.tf") == CLUSTER


def test_an_outcome_that_fails_its_checks_is_not_written(tree, monkeypatch):
    monkeypatch.setattr(rules, "migrate", lambda group, *_, **__: Outcome({group[0].files[0]: "}"}))
    tree.write({"main.tf": CLUSTER})
    assert errors(tf_migrate.rewrite(".", write=True)) == ["internal-error"]
    assert tree.read("main.tf") == CLUSTER


def test_the_run_after_a_kill_finishes_the_job(tree):
    tree.write(TWO_MODULES)
    planned = tf_migrate.rewrite(".")
    kill_between_swaps(planned)
    halfway = tree.contents()
    assert errors(tf_migrate.rewrite(".")) == ["interrupted-write"]
    assert tree.contents() == halfway

    assert errors(tf_migrate.rewrite(".", write=True)) == []
    assert tree.contents() == {tree.name(f.path): f.after.encode() for f in planned.files}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.removesuffix("\n"),
        lambda text: "# from Windows\r\n" + text,
    ],
    ids=["bom", "crlf", "no-final-newline", "mixed-endings"],
)
def test_a_file_is_written_as_it_was_saved(tree, saved):
    files = {"main.tf": CLUSTER, "out.tf": READER, "versions.tf": VERSIONS}
    tree.write({f"clean/{name}": text for name, text in files.items()})
    tree.write({f"saved/{name}": saved(text) for name, text in files.items()})
    tf_migrate.rewrite(".", write=True)
    for name, text in files.items():
        assert tree.read(f"clean/{name}") != text
        assert tree.read(f"saved/{name}") == saved(tree.read(f"clean/{name}"))


def test_a_linked_file_is_rewritten_once_and_stays_linked(tree):
    tree.write({"a/main.tf": CLUSTER, "b/main.tf": Path("../a/main.tf"), "b/out.tf": READER})
    assert changed(tree, tf_migrate.rewrite(".", write=True)) == ["a/main.tf", "b/out.tf"]
    assert Path("b/main.tf").is_symlink()


def test_a_linked_reader_is_left_if_one_module_keeps_its_cluster(tree):
    kept = "# tf-migrate-ignore: not yet\n" + CLUSTER
    tree.write({**TWO_MODULES, "b/main.tf": kept, "b/out.tf": Path("../a/out.tf")})
    result = tf_migrate.rewrite(".", options=Options(target=1, assume_root=True))
    assert (result.files, errors(result)) == ([], ["linked-file-conflict"])


def test_nothing_outside_the_paths_is_written(tree):
    outside = {"db/main.tf": CLUSTER, "common/db.tf": CLUSTER}
    tree.write({**outside, "app/main.tf": call("../db"), "app/db.tf": Path("../common/db.tf")})
    result = tf_migrate.rewrite("app", write=True)
    assert [finding.name for finding in result.findings] == ["file-not-editable"] * 2
    assert {name: tree.read(name) for name in outside} == outside


def test_a_reader_in_an_excluded_file_blocks_its_resource(tree):
    tree.write(TWO_MODULES)
    result = tf_migrate.rewrite(".", options=Options(exclude=("out.tf",)))
    assert changed(tree, result) == ["b/main.tf"] and result.has_errors


def test_each_module_follows_its_own_settings(tree):
    tree.write({"a/main.tf": SHARDED, "b/main.tf": SHARDED, "b/.tf-migrate.toml": "target = 1"})
    first, second = tf_migrate.rewrite(".").files
    assert "replication_specs = [" in first.after
    assert 'dynamic "replication_specs"' in second.after


def test_joined_modules_must_agree_on_settings(tree):
    tree.write({"a/main.tf": call("../b"), "b/main.tf": SHARDED, "b/.tf-migrate.toml": "target=1"})
    result = tf_migrate.rewrite(".")
    assert (result.files, errors(result)) == ([], ["settings-conflict"])
    assert migration.rewrite([tree.root], migration.Settings(target=2)).files


def test_settings_below_do_not_undo_an_exclusion_above(tree):
    settings = {".tf-migrate.toml": 'exclude = ["vendor"]', "vendor/db/.tf-migrate.toml": ""}
    tree.write({**settings, "vendor/db/main.tf": CLUSTER})
    assert tf_migrate.rewrite(".").files == []


def test_buffers_stand_in_for_files_saved_or_not(tree):
    tree.write({"main.tf": "half typed {"})
    buffers = {Path("main.tf"): CLUSTER, Path("new.tf"): READER}
    result = migration.rewrite([Path("new.tf")], migration.Settings(), buffers=buffers)
    assert [file.before for file in result.files] == [CLUSTER, READER]


def test_the_deepest_file_that_parses_is_rewritten(tree):
    depth = MAX_DEPTH - 10
    value = "[" * depth + "mongodbatlas_cluster.main.name" + "]" * depth
    tree.write({"main.tf": CLUSTER, "deep.tf": f'output "deep" {{\n  value = {value}\n}}\n'})
    assert changed(tree, tf_migrate.rewrite(".")) == ["deep.tf", "main.tf"]


def test_workers_give_the_result_of_one_process(tree, monkeypatch):
    tree.write({f"m{number}/main.tf": CLUSTER for number in range(6)})
    alone = tf_migrate.rewrite(".")

    forks, steps = [], []
    monkeypatch.setattr(pool, "_worker_count", lambda batches: 2)
    monkeypatch.setattr(os, "fork", lambda fork=os.fork: forks.append(1) or fork())
    together = migration.rewrite(
        [tree.root], migration.Settings(), progress=lambda *step: steps.append(step)
    )
    assert (together, len(forks)) == (alone, 2)
    assert [done / total for done, total in steps] == [n / 6 for n in range(1, 7)]
