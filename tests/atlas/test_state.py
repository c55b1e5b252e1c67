"""`rewrite --state`, on states that the real provider wrote."""

import json
import re
import shutil
from pathlib import Path

import pytest

SCALED = Path(__file__).parents[1] / "fixtures" / "plans" / "state-auto-scaled"
IGNORED = "[provider_instance_size_name, disk_size_gb]"


@pytest.fixture(params=["pull.json", "show.json"])
def rewritten(request, tree, cli):
    """The text and the names of the findings, without the state and then with it."""
    shutil.copy(SCALED / request.param, "state.json")

    def run(*flags, edits=()):
        text = (SCALED / "main.tf").read_text()
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        for state in ([], ["--state", "state.json"]):
            tree.write({"main.tf": text})
            report = json.loads(cli("rewrite", "--format=json", *flags, *state).out)
            yield tree.read("main.tf"), {finding["name"] for finding in report["findings"]}
        assert tree.read("state.json") == (SCALED / request.param).read_text()

    return run


def test_ignore_changes_gets_the_real_shard_count(rewritten):
    (padded, warned), (exact, left) = rewritten(edits=[("num_shards = 2", "num_shards = var.n")])
    shards = [set(re.findall(r"replication_specs\[(\d)\]", text)) for text in (padded, exact)]
    assert shards == [set("0123"), set("01")]
    assert "ignore-changes-bound" in warned - left


def test_a_size_that_has_scaled_is_written(rewritten):
    (stale, warned), (live, left) = rewritten(edits=[(IGNORED, "[]")])
    sizes = [set(re.findall(r" (?:instance_size|disk_size_gb) += (.*)", t)) for t in (stale, live)]
    assert sizes == [{'"M30"', "40"}, {'"M50"', "200"}]
    assert "auto-scaled-size" in warned - left and "size-from-state" in left


def test_target_1_gets_a_root_module_and_a_literal_import_id(rewritten):
    (_, refused), (text, _) = rewritten("--target=1")
    assert "needs-root-module" in refused
    assert re.search(r'id = "[0-9a-f]{24}-busy"', text)


def test_the_state_disproves_backup_drift(rewritten):
    (_, warned), (_, left) = rewritten(edits=[("backup                = true", "backup = var.on")])
    assert "backup-drift" in warned - left


def test_the_state_of_another_cluster_settles_nothing(rewritten):
    edits = [('= "busy"', '= "quiet"'), (IGNORED, "[]")]
    (text, warned), with_state = rewritten(edits=edits)
    assert with_state == (text, warned | {"not-in-state"})


def test_a_file_that_is_no_state_stops_the_run(tree, cli):
    tree.write({"main.tf": (SCALED / "main.tf").read_text(), "state.json": "{}".encode("utf-16")})
    before = tree.contents()
    run = cli("rewrite", "--state", "state.json")
    assert run.status == 2 and "UTF-16" in run.err and tree.contents() == before
