from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tf_migrate.findings import Location
from tf_migrate.report.markdown import LIMIT
from tf_migrate.result import FileChange, Result

from .samples import AWKWARD, BROKEN, MAIN, bare, migration, pending, quick, saying_everywhere

READER = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def structure(report):
    """The elements that a reader finds, but for text and code spans."""
    tokens = [part for token in READER.parse(report) for part in token.children or [token]]
    return [
        (token.type, token.content.count("<") if token.type == "html_block" else 0)
        for token in tokens
        if token.type not in ("text", "code_inline")
    ]


def diffs(report):
    return [token.content for token in READER.parse(report) if token.info == "diff"]


def test_a_summary_then_what_needs_a_person_then_a_folded_diff_for_each_file():
    report = pending(migration(), "markdown")
    assert report.startswith(
        "## tf-migrate rewrite\n\nWould rewrite 2 files. Left for you: 2 warnings, 1 note.\n\n"
        "> [!WARNING]\n> The plan may hold more than moves"
    )
    assert (
        "### Needs a person\n\n**Warning** `zone-order`: Zones may swap. Check the plan.\n\n"
        "- `infra/main.tf:1:3`: orders has 2 zones\n- `infra/main.tf:2:1`: stock has 3 zones\n"
    ) in report
    assert "<details>\n<summary><code>infra/main.tf</code> +1 -1</summary>\n" in report
    assert diffs(report)[0] == "@@ -1,2 +1,2 @@\n # orders\n-old = 1\n+new = 1\n"
    assert len(diffs(report)) == 2


def test_another_command_supplies_its_own_title_and_verdict():
    report = bare(Result(), "markdown", closing=("Only moves.",))
    assert report == "## tf-migrate verify\n\nOnly moves.\n"


@pytest.mark.parametrize("text", AWKWARD)
def test_no_text_adds_an_element(text):
    expected = structure(pending(saying_everywhere("plain"), "markdown"))
    assert structure(pending(saying_everywhere(text), "markdown")) == expected


@quick
@given(st.lists(st.sampled_from([*"`*_[]()<>\\!@ a\n", "``", "<b>", "](x)"])).map("".join))
def test_no_mix_of_punctuation_adds_an_element(text):
    expected = structure(pending(saying_everywhere("plain"), "markdown"))
    assert structure(pending(saying_everywhere(text), "markdown")) == expected


def test_mentions_and_addresses_are_code():
    result = Result(findings=[BROKEN.at(Location(MAIN), "@ops #7 https://example.com `a_b` c_d")])
    assert ": `@ops` `#7` `https://example.com` `a_b` c_d\n" in bare(result, "markdown")


def test_a_long_diff_is_cut_inside_a_closed_fence():
    files = [FileChange(Path(f"{n}.tf"), "a\n", "é = 1\n" * 3000) for n in range(5)]
    report = pending(Result(files), "markdown")
    assert LIMIT - 1000 < len(report.encode()) <= LIMIT
    assert len(diffs(report)) == report.count("</details>") == 3
    assert "3 files not shown in full" in READER.parse(report)[-2].content


def test_a_long_list_is_cut_with_the_errors_kept():
    result = migration()
    result.findings = [*result.findings * 2000, BROKEN.at(Location(MAIN), "the gravest")]
    report = pending(result, "markdown")
    assert len(report.encode()) <= LIMIT
    assert "the gravest" in report and "The list is cut" in report
