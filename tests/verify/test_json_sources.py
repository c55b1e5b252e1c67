"""A cluster that is declared in JSON syntax is located and fixed in that file."""

import json

from .plans import ADVANCED, change, cluster, moved, plan, region, shard, zones
from .sources import line_of
from .test_scaling import SIZE, sized


def source(value):
    return json.dumps({"resource": {ADVANCED: {"db": value}}}, indent=2) + "\n"


def test_a_value(verify, tree):
    live, planned = (cluster(shard("Z", region(size=size))) for size in ("M50", "M30"))
    report = verify(
        plan(change(live, planned)),
        {"main.tf.json": source(planned)},
        "--fix",
        f"--adopt={ADVANCED}.db",
    )
    assert report.places == [("main.tf.json", line_of(source(planned), "M30"))]
    assert tree.read("main.tf.json") == source(live)


def test_the_order_of_zones(verify, tree):
    live, planned = zones("US", "EU"), zones("EU", "US")
    verify(plan(change(live, planned)), {"main.tf.json": source(planned)}, "--fix")
    assert tree.read("main.tf.json") == source(live)


def test_ignored_paths(verify, tree):
    planned = sized("M30")
    verify(plan(moved(sized("M50"), planned)), {"main.tf.json": source(planned)}, "--fix")
    ignoring = {**planned, "lifecycle": {"ignore_changes": [SIZE % 0]}}
    assert json.loads(tree.read("main.tf.json")) == json.loads(source(ignoring))
