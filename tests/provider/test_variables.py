"""After a migration, changing a variable gives the cluster that the old code would give."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from .migration import as_configured
from .plans import compare

CHANGED = {
    "analytics-added": {"analytics_nodes": 1},
    "analytics-removed": {},
    "disk": {"disk_gb": 100},
    "electable": {"electable_nodes": 5},
    "read-only-added": {"read_only_nodes": 2},
    "read-only-removed": {},
    "region-added": {"other_regions": [{"name": "EU_WEST_2", "priority": 6}]},
    "region-removed": {},
    "scaling-off": {},
    "scaling-on": {"scales": True},
    "shard-added": {"shards": 3},
    "shard-removed": {"shards": 2},
    "size": {"size": "M40"},
    "size-with-extras": {"size": "M40", "read_only_nodes": 1, "analytics_nodes": 1},
    "tags-added": {"tags": {"team": "search"}},
    "tags-removed": {},
}


@pytest.fixture(scope="module")
def outcomes(deployments, tmp_path_factory):
    """The clusters before the change, after it with the old code, and with the new."""
    scratch = tmp_path_factory.mktemp("variables")
    values = scratch / "changed.json"  # Outside the module, so that the rewrite has no hint.
    values.write_text(json.dumps({"clusters": CHANGED}))

    def clusters(workspace):
        with workspace.atlas() as project:
            return as_configured(project.clusters)

    def change(provider):
        workspace = deployments.copy("tunable", scratch / str(provider))
        if provider == 2:
            workspace.rewrite(2)
        workspace.init(provider)
        workspace.apply()
        workspace.apply(f"-var-file={values}")
        return clusters(workspace)

    with ThreadPoolExecutor() as pool:
        old, new = pool.map(change, (1, 2))
    return clusters(deployments.copy("tunable", scratch / "before")), old, new


@pytest.mark.parametrize("change", CHANGED)
@pytest.mark.parametrize("module", ["legacy", "advanced"])
def test_a_variable_has_the_effect_that_it_had(module, change, outcomes):
    before, old, new = (clusters[f"{module}-{change}"] for clusters in outcomes)
    # Without its block, provider 1.x keeps the analytics nodes that a cluster has.
    has_effect = (module, change) != ("advanced", "analytics-removed")
    assert (old != before) == has_effect
    assert compare(old, new) == {}
