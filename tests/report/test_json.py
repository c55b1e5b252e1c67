import json

import pytest

from tf_migrate.result import Result

from .samples import AWKWARD, migration, pending, saying_everywhere, written


def test_the_object_holds_files_changes_and_findings():
    report = json.loads(pending(migration(), "json"))
    assert report["files"] == ["infra/main.tf", "infra/outputs.tf"]
    assert (report["written"], report["risks_plan"]) == (False, True)
    place = {"path": "infra/main.tf", "line": 2, "column": 1}
    assert report["changes"] == [{"rule": "cluster", **place, "message": "old becomes new"}]
    assert report["findings"][2] == {
        "name": "zone-order",
        "severity": "warning",
        **place,
        "message": "stock has 3 zones",
        "remedy": "Check the plan.",
    }


def test_written_is_true_only_when_a_file_was_written():
    assert json.loads(written(migration(), "json"))["written"] is True
    assert json.loads(written(Result(), "json"))["written"] is False


@pytest.mark.parametrize("text", AWKWARD)
def test_messages_come_back_exactly(text):
    assert json.loads(pending(saying_everywhere(text), "json"))["findings"][0]["message"] == text
