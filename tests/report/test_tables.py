import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from tf_migrate.findings import Location, Severity
from tf_migrate.report import RootRow, RootTable
from tf_migrate.report.markdown import LIMIT
from tf_migrate.result import ClusterOutline, ClusterRow, Result

from .samples import AWKWARD, BROKEN, MAIN, bare, pending
from .test_markdown import READER, structure

OUTLINE = ClusterOutline("1", "3", "EU_WEST_1", "3 electable", "M30")
ORDERS = ClusterRow("db.orders", Location(MAIN, 4, 1), OUTLINE, OUTLINE)
PROD = RootRow(
    path=Path("prod"),
    workspace="default",
    label="prod",
    clusters=2,
    status="safe",
    verdict="safe",
    severity=None,
    command="terraform apply tfplan",
)
FAILED = replace(
    PROD, label="東京", clusters=None, verdict="failed", severity=Severity.ERROR, command=""
)


def roots(*rows):
    return RootTable(headings=("Root", "Clusters", "Verdict", "Apply with"), rows=rows)


def cells(report):
    tokens = READER.parse(report)
    return [
        "".join(part.content for part in tokens[index + 1].children)
        for index, token in enumerate(tokens)
        if token.type == "td_open"
    ]


def test_a_cluster_is_a_row_that_shows_both_sides_only_where_they_differ():
    grown = replace(ORDERS, after=replace(OUTLINE, size="M40"), to_check=("the size", "backups"))
    assert cells(bare(Result(clusters=[grown]), "markdown")) == [
        "db.orders<br>infra/main.tf:4",
        *("1", "3", "EU_WEST_1", "3 electable", "M30 → M40", "the size; backups"),
    ]


def test_the_migrations_own_pull_request_shows_its_clusters():
    result = Result(clusters=[replace(ORDERS, before=None)])
    report = pending(result, "markdown")
    assert "The rewrite of 1 cluster is complete" in report and "`tf-migrate plan`" in report
    assert "Nothing to migrate" not in report and "M30" in cells(report)
    assert pending(result, "text") == "Nothing to migrate.\n"


@pytest.mark.parametrize("text", [*AWKWARD, "`a || b` | c", "\\|"])
def test_no_text_breaks_a_table(text):
    def report(text):
        cluster = ClusterRow(text, Location(MAIN), OUTLINE, ClusterOutline(*[text] * 5), (text,))
        row = replace(PROD, label=text, command=text)
        return bare(Result(clusters=[cluster]), "markdown", roots=roots(row))

    assert structure(report(text)) == structure(report("plain"))


def test_a_long_table_leaves_room_for_the_errors():
    result = Result(findings=[BROKEN.at(Location(MAIN), "the gravest")], clusters=[ORDERS] * 2000)
    report = bare(result, "markdown")
    assert len(report.encode()) <= LIMIT
    assert "the gravest" in report and "The list is cut" in report


def test_the_columns_of_roots_line_up_in_a_terminal():
    assert bare(Result(), roots=roots(PROD, FAILED)) == (
        "Root  Clusters  Verdict  Apply with\n"
        "prod  2         safe     terraform apply tfplan\n"
        "東京  ?         failed\n"
    )


def test_json_has_the_roots_and_the_clusters():
    report = json.loads(bare(Result(clusters=[ORDERS]), "json", roots=roots(PROD)))
    assert report["roots"] == [
        {
            "path": "prod",
            "workspace": "default",
            "status": "safe",
            "clusters": 2,
            "command": "terraform apply tfplan",
        }
    ]
    assert report["clusters"][0]["after"]["shards"] == "3"
