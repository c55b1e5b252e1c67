"""The plans that the real provider made."""

import json
import random

import pytest

from .plans import FIXTURES, recorded

CHANGED = "plan-changes-cluster"
# The names found, words from the messages, and whether `--fix` has work.
EXPECTED = {
    "moves-only": ({"harmless-move"}, "moves to", False),
    "sensitive-only": ({"harmless-move", "harmless-sensitivity"}, "keeps all", False),
    "regrouping": ({"harmless-regrouping"}, "keeps its shards", False),
    "import-and-forget": ({"harmless-import", "harmless-forget"}, "takes over", False),
    "missing-moved": ({"plan-destroys-cluster"}, "a `moved` block is missing", False),
    "dropped-shard": ({"plan-changes-shards"}, "3 listed -> 2 listed", False),
    "zone-order": ({"plan-reorders-zones"}, 'order ["Asia", "America", 2 x "Europe"]', True),
    "region-order": ({"plan-reorders-regions"}, "equal priorities", True),
    "zone-name-guessed": ({CHANGED}, "default for `zone_name`", True),
    "zone-name-default": ({CHANGED, "harmless-forget"}, '`zone_name` to "Zone 1"', True),
    "auto-scaled": ({"plan-undoes-scaling"}, "from M50 to M30 on 6 specs", True),
    "regrouping-auto-scaled": ({"plan-undoes-scaling"}, "cannot protect", True),
    "limits-without-scaling": ({CHANGED}, "scaling is off", True),
    "empty-tags": ({CHANGED}, "`tags`: null -> {}", True),
    "short-version": ({CHANGED}, "as text", True),
    "import-state-only-arguments": (
        {"harmless-state-only", "harmless-forget"},
        "only in the state",
        False,
    ),
}
HARMLESS = [name for name, (names, *_) in EXPECTED.items() if not any("plan-" in n for n in names)]


def source(name):
    return (FIXTURES / name / "main.tf").read_text()


@pytest.mark.parametrize("name", EXPECTED)
def test_verdict(verify, tree, name):
    names, words, is_fixable = EXPECTED[name]
    report = verify(recorded(name), source(name))
    assert (report.status, set(report.names)) == (int(name not in HARMLESS), names)
    assert words in report.text
    assert {path for path, line in report.places if line} == {"main.tf"}
    assert tree.read("main.tf") == source(name)
    assert ("`--fix` can do this" in report.text) == is_fixable
    assert bool(verify(recorded(name), {}, "--fix").files) == is_fixable
    assert verify(recorded(name), {}, "--fix").files == []


@pytest.mark.parametrize("name", EXPECTED)
def test_the_verdict_needs_no_configuration(verify, name):
    report = verify(recorded(name))
    assert (report.status, set(report.names)) == (int(name not in HARMLESS), EXPECTED[name][0])


def places(value):
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in pairs:
        yield value, key
        if isinstance(member, dict | list):
            yield from places(member)


@pytest.mark.parametrize("name", ["regrouping", "sensitive-only"])
def test_no_changed_setting_hides_in_a_harmless_update(verify, name):
    read_only = {"id", "cluster_id", "zone_id", "create_date", "state_name", "mongo_db_version"}
    read_only |= {"config_server_type", "connection_strings", "container_id"}
    plan = recorded(name)
    (update,) = [entry["change"] for entry in plan["resource_changes"]]

    def settings(value):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in read_only:
                is_nested = isinstance(member, dict | list)
                yield from settings(member) if is_nested else [(value, key, member)]

    tried = list(settings(update["after"]))
    assert len(tried) > 40
    for holder, key, value in tried:
        holder[key] = not value if isinstance(value, bool) else value + 1 if value == 0 else "x"
        assert verify(plan).status == 1, key
        holder[key] = value


@pytest.mark.parametrize("name", EXPECTED)
def test_a_damaged_plan_never_crashes(cli, tree, name):
    chance = random.Random(name)
    for _ in range(12):
        plan = recorded(name)
        for holder, key in chance.sample(list(places(plan["resource_changes"])), 6):
            holder[key] = chance.choice([None, True, 0, 2, 1.5, "", "x", [], [None], {}, [{}, 1]])
        tree.write({"main.tf": source(name)})
        run = cli("verify", "-", "--fix", stdin=json.dumps(plan))
        assert "internal" not in run.out + run.err
