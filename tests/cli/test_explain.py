import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import tf_migrate
from tf_migrate.atlas.catalogue import RULES
from tf_migrate.cli.explain import SECTIONS
from tf_migrate.findings import Kind

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {
    "Findings of rewrite": "rules.md",
    "Findings about files": "cli.md",
    "Findings of verify": "verify.md",
    "Findings of breaking": "breaking.md",
}
KINDS = [kind for kinds in SECTIONS.values() for kind in kinds]
NAMES = [entry.name for entry in (*RULES, *KINDS)]

# A heading that is a name, or a table row that starts with a name and a severity.
HEADING = re.compile(r"^#+ `([a-z0-9-]+)`$", re.MULTILINE)
ROW = re.compile(r"^\| *`([a-z0-9-]+)` *\| *(error|warning|note)\b", re.MULTILINE | re.IGNORECASE)


def test_the_list_has_every_name(cli):
    assert re.findall(r"^  (\S+)", cli("explain").out, re.MULTILINE) == NAMES


def test_every_name_is_explained(cli):
    texts = [(rule.name, rule.description) for rule in RULES] + [(k.name, k.remedy) for k in KINDS]
    for name, text in texts:
        assert " ".join(text.split()) in " ".join(cli("explain", name).out.split())


def test_an_unknown_name_gets_the_nearest(cli):
    run = cli("explain", "sintax-error")
    assert run.status == 2 and "the nearest is 'syntax-error'" in run.err


def test_names_are_unique():
    assert sorted(NAMES) == sorted(set(NAMES))


def test_no_kind_is_left_out():
    for found in pkgutil.walk_packages(tf_migrate.__path__, "tf_migrate."):
        if not found.name.endswith("__main__"):
            values = vars(importlib.import_module(found.name)).values()
            assert {value for value in values if isinstance(value, Kind)} <= set(KINDS), found.name


@pytest.mark.parametrize("section", SECTIONS)
def test_the_docs_list_what_the_code_has(section):
    page = (DOCS / PAGES[section]).read_text(encoding="utf-8")
    rows = {name: severity.lower() for name, severity in ROW.findall(page)}
    documented = {*HEADING.findall(page), *rows}
    rules = RULES if PAGES[section] == "rules.md" else ()
    assert {entry.name for entry in (*rules, *SECTIONS[section])} - documented == set()
    assert documented - set(NAMES) == set()
    assert rows == {kind.name: kind.severity for kind in KINDS if kind.name in rows}
