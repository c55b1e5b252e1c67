from pathlib import Path

import pytest

from tf_migrate.findings import Location
from tf_migrate.result import Result

from .samples import AWKWARD, BROKEN, MAIN, bare, migration, pending, saying_everywhere, written


def test_findings_and_pending_changes_are_annotated():
    assert pending(migration(), "github").splitlines() == [
        "::warning file=infra/main.tf,line=1,endLine=1,col=3,endColumn=9,"
        "title=tf-migrate (zone-order)::orders has 2 zones%0ACheck the plan.",
        "::warning file=infra/main.tf,line=2,endLine=5,"
        "title=tf-migrate (zone-order)::stock has 3 zones%0ACheck the plan.",
        "::notice file=infra/outputs.tf,"
        "title=tf-migrate (name-taken)::orders is now orders_2%0ARename it if you like.",
        "::warning file=infra/main.tf,line=2,endLine=2,col=1,endColumn=8,"
        "title=tf-migrate (cluster)::Pending: old becomes new",
        "::warning file=infra/outputs.tf,line=3,title=tf-migrate (following-edits)::"
        "Pending: This file changes together with the rest of its module.",
        "Would rewrite 2 files.",
        "Left for you: 2 warnings, 1 note.",
        "The plan may hold more than moves: do not apply before `tf-migrate verify` or `plan`.",
    ]


def test_written_changes_are_notices():
    line = written(migration(), "github").splitlines()[3]
    assert line.startswith("::notice ") and line.endswith("::Rewritten: old becomes new")


def test_properties_and_messages_are_escaped():
    result = Result(findings=[BROKEN.at(Location(Path("a,b:c%\n.tf")), "50%, or: more")])
    assert bare(result, "github").startswith(
        "::error file=a%2Cb%3Ac%25%0A.tf,title=tf-migrate (syntax-error)::50%25, or: more%0A"
    )


@pytest.mark.parametrize("text", AWKWARD)
def test_no_text_adds_a_command(text):
    report = pending(saying_everywhere(text), "github")
    starts = [line.split()[0] for line in report.splitlines()]
    assert starts == ["::error", "::warning", "Would", "Left"]
    assert "##[" not in report


def test_paths_start_at_the_repository_root(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "infra").mkdir()
    monkeypatch.chdir("infra")
    findings = [BROKEN.at(Location(Path(name)), "why") for name in ("main.tf", "../db/main.tf")]
    first, second, *_ = bare(Result(findings=findings), "github").splitlines()
    assert "file=infra/main.tf," in first
    assert "file=db/main.tf," in second


@pytest.mark.parametrize(("count", "is_told"), [(10, False), (11, True)])
def test_the_log_says_when_github_will_hide_annotations(count, is_told):
    report = bare(Result(findings=[BROKEN.at(Location(MAIN, 1), "why")] * count), "github")
    assert report.count("::error ") == count
    assert ("GitHub shows 10" in report) is is_told


def test_a_finding_about_the_whole_repository_is_at_its_root(tmp_path):
    (tmp_path / ".git").mkdir()
    assert "file=.," in bare(Result(findings=[BROKEN.at(Location(tmp_path), "why")]), "github")
