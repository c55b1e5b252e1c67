import importlib
import pkgutil
import re
from pathlib import Path

import tf_migrate
from tf_migrate.atlas.catalogue import all_rules
from tf_migrate.cli.explain import SECTIONS
from tf_migrate.findings import Kind

from ..findings_page import findings_page

DOCS = Path(__file__).parents[2] / "docs"
KINDS = [kind for kinds in SECTIONS.values() for kind in kinds]
NAMES = [entry.name for entry in (*all_rules(), *KINDS)]


def test_the_list_has_every_name(cli):
    assert re.findall(r"^  (\S+)", cli("explain").out, re.MULTILINE) == NAMES


def test_every_name_is_explained(cli):
    texts = [(rule.name, rule.description) for rule in all_rules()] + [
        (k.name, k.remedy) for k in KINDS
    ]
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


def test_each_rule_has_its_heading_in_the_docs():
    page = (DOCS / "rules.md").read_text(encoding="utf-8")
    headings = re.findall(r"^#+ `([a-z0-9-]+)`$", page, re.MULTILINE)
    assert sorted(headings) == sorted(rule.name for rule in all_rules())


def test_the_page_of_findings_is_current():
    assert (DOCS / "findings.md").read_text(encoding="utf-8") == findings_page(), "run `make docs`"
