"""The plans and states under tests/fixtures/plans are what the real provider gives.

A JSON file that is missing there is recorded by this module.
"""

import json
import shutil
from pathlib import Path

import pytest

from .plans import Plan
from .toolchain import full_address

FIXTURES = Path(__file__).parent.parent / "fixtures" / "plans"
UNUSED_KEYS = {"planned_values", "prior_state", "relevant_attributes", "timestamp"}
PLANS = {
    "auto-scaled": ("auto-scaled", 2),
    "dropped-shard": ("sharded", 2),
    "empty-tags": ("empty-tags", 2),
    "import-and-forget": ("replica-set", 1),
    "import-state-only-arguments": ("state-only-arguments", 1),
    "limits-without-scaling": ("no-replication-specs", 2),
    "missing-moved": ("replica-set", 2),
    "moves-only": ("replica-set", 2),
    "region-order": ("priority-ties", 2),
    "regrouping": ("advanced-two-shards", 1),
    "regrouping-auto-scaled": ("advanced-auto-scaled", 1),
    "sensitive-only": ("sensitive-value", 2),
    "short-version": ("replica-set", 2),
    "zone-name-default": ("no-replication-specs", 1),
    "zone-name-guessed": ("no-replication-specs", 2),
    "zone-order": ("zones", 2),
}
STATES = {"state-auto-scaled": "auto-scaled", "state-child-module": "child-module"}


def trimmed(document):
    kept = {key: value for key, value in document.items() if key not in UNUSED_KEYS}
    registry = full_address("terraform").partition("/")[0]
    return json.dumps(kept, indent=1).replace(registry, "registry.example") + "\n"


def recorded(path, document):
    if not path.exists():
        path.write_text(trimmed(document))
    return json.loads(path.read_text())


@pytest.mark.parametrize("name", PLANS)
def test_recorded_plan_is_the_real_one(name, deployed):
    shape, target = PLANS[name]
    workspace = deployed(shape)
    shutil.copy(FIXTURES / name / "main.tf", workspace.folder)
    workspace.edit("root.tf", "~> 1.15", f"~> {target}.0")
    workspace.init(provider=target)

    real = workspace.plan()

    fixture = Plan(recorded(FIXTURES / name / "plan.json", real.document))
    assert (fixture.summary(), fixture.moves) == (real.summary(), real.moves)


@pytest.mark.parametrize("name", STATES)
def test_recorded_state_is_the_real_one(name, deployed):
    workspace = deployed(STATES[name])
    workspace.init(provider=1)

    pulled = json.loads(workspace.run("state", "pull"))
    shown = json.loads(workspace.run("show", "-json"))

    assert cluster_ids(recorded(FIXTURES / name / "pull.json", pulled)) == cluster_ids(pulled)
    assert (
        recorded(FIXTURES / name / "show.json", shown)["values"]
        == json.loads(trimmed(shown))["values"]
    )


def cluster_ids(state):
    return [
        instance["attributes"]["cluster_id"]
        for resource in state["resources"]
        for instance in resource["instances"]
    ]
