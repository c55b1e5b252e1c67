import json
import os
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tf_migrate.findings import Location
from tf_migrate.result import FileChange, Result

from .samples import BROKEN, MAIN, migration, pending, quick, texts, written


def run_of(report):
    log = json.loads(report)
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    return run


def artifact_changes(run):
    (fix,) = [fix for result in run["results"] for fix in result.get("fixes", [])]
    return fix["artifactChanges"]


def apply_replacements(text, replacements):
    starts = [0, *(index + 1 for index, character in enumerate(text) if character == "\n")]
    for replacement in reversed(replacements):
        region = replacement["deletedRegion"]
        start = starts[region["startLine"] - 1] + region["startColumn"] - 1
        end = starts[region["endLine"] - 1] + region["endColumn"] - 1
        text = text[:start] + replacement["insertedContent"]["text"] + text[end:]
    return text


def test_every_result_has_a_rule_a_level_and_a_place():
    run = run_of(pending(migration(), "sarif"))
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("zone-order", "warning"),
        ("zone-order", "warning"),
        ("name-taken", "note"),
        ("cluster", "warning"),
        ("following-edits", "warning"),
    ]
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert rules == ["zone-order", "name-taken", "cluster", "following-edits"]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert places[0] == {
        "artifactLocation": {"uri": "infra/main.tf"},
        "region": {"startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 9},
    }
    assert places[2] == {"artifactLocation": {"uri": "infra/outputs.tf"}}


def test_a_clean_run_has_an_empty_list_of_results():
    run = run_of(pending(Result(), "sarif"))
    assert (run["results"], run["invocations"]) == ([], [{"executionSuccessful": True}])


def test_a_run_that_could_not_do_the_job_says_so():
    run = run_of(pending(Result(findings=[BROKEN.at(Location(MAIN), "why")]), "sarif"))
    assert run["invocations"] == [{"executionSuccessful": False}]


def test_one_fix_holds_every_file():
    changes = artifact_changes(run_of(pending(migration(), "sarif")))
    uris = [change["artifactLocation"]["uri"] for change in changes]
    assert uris == ["infra/main.tf", "infra/outputs.tf"]


def test_written_changes_carry_no_fix():
    assert '"fixes"' not in written(migration(), "sarif")


@quick
@given(texts, texts, st.sampled_from(["", "\ufeff"]))
def test_applying_the_fix_gives_the_rewritten_text(before, after, bom):
    assume(before != after)
    result = Result([FileChange(MAIN, bom + before, bom + after)])
    (change,) = artifact_changes(run_of(pending(result, "sarif")))
    assert apply_replacements(before, change["replacements"]) == after


@pytest.mark.parametrize("name", ["a b#c?.tf", "c:100%.tf", "données.tf", "\udce9.tf"])
def test_a_path_is_a_relative_uri(name):
    run = run_of(pending(Result(findings=[BROKEN.at(Location(Path(name)), "why")]), "sarif"))
    uri = run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert not set(uri) & set(" #?:") and unquote_to_bytes(uri) == os.fsencode(name)


@pytest.mark.parametrize(
    ("message", "text"),
    [("[a](1)", "[a] (1)"), ("{0}", "{{0}}"), ("specs[0].id", "specs[0].id")],
)
def test_a_message_holds_no_link_or_placeholder(message, text):
    run = run_of(pending(Result(findings=[BROKEN.at(Location(MAIN), message)]), "sarif"))
    assert run["results"][0]["message"] == {"text": text}


def test_each_rule_has_a_full_description():
    rules = json.loads(pending(migration(), "sarif"))["runs"][0]["tool"]["driver"]["rules"]
    described = {rule["id"]: rule["fullDescription"]["text"] for rule in rules}
    assert described["zone-order"] == "Zones may swap. Check the plan."
    assert described["cluster"].endswith("Apply the whole rewrite.")
