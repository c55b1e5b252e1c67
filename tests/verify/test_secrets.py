"""No sensitive value is printed or written."""

import json

import pytest

from tf_migrate.cli.flags import FORMATS

from .plans import LEGACY, change, cluster, plan, zones
from .sources import resource

OLD, NEW = "old-hunter2", "new-hunter2"
FIRST_ZONE = {"replication_specs": [{"zone_name": True}]}
VARIABLE = {
    "variables": {"v": {"value": {"deep": [OLD]}}},
    "configuration": {"root_module": {"variables": {"v": {"sensitive": True}}}},
}
SECRET_OUTPUT = {"actions": ["update"], "before": OLD, "after": NEW, "after_sensitive": True}
SECRET_DATA = {"mode": "data", "values": {"v": OLD}, "sensitive_values": {"v": True}}
PLANS = {
    "marked only after a move": plan(
        change(cluster(paused=OLD), cluster(paused=NEW), after_sensitive={"paused": True})
    ),
    "marked only before": plan(
        change(cluster(paused=OLD), cluster(paused=NEW), before_sensitive={"paused": True})
    ),
    "a key of a sensitive map": plan(
        change(cluster(tags={OLD: "1"}), cluster(tags={NEW: "1"}), after_sensitive={"tags": True})
    ),
    "inside a shown object": plan(
        change(cluster(), cluster(tags={"a": NEW}), after_sensitive={"tags": {"a": True}})
    ),
    "at another index": plan(change(zones("A", OLD), zones(NEW, "A"), after_sensitive=FIRST_ZONE)),
    "a whole list": plan(
        change(zones(OLD, NEW), zones(NEW, OLD), after_sensitive={"replication_specs": True})
    ),
    "a number that the provider copies": plan(
        change(
            cluster(a={"disk_size_gb": 1}, b={"disk_size_gb": 2}),
            cluster(a={"disk_size_gb": 424242}, b={"disk_size_gb": 424242}),
            after_sensitive={"a": {"disk_size_gb": True}},
        )
    ),
    "the cause of a replacement": plan(
        change(
            cluster(name=OLD), cluster(name=NEW), "delete", "create", after_sensitive={"name": True}
        )
    ),
    "an unmarked copy": plan(change({"uri": f"x://{OLD}@host"}, {}, type="other"), **VARIABLE),
    "an unmarked copy of a number": plan(
        change({"a": 424242, "b": 424242}, {}, type="other", before_sensitive={"a": True})
    ),
    "an unmarked copy of a key": plan(
        change({"a": {OLD: 1}, "b": {OLD: 1}}, {}, type="other", before_sensitive={"a": True})
    ),
    "a copy of what a data source holds": plan(
        change({"a": OLD}, {}, type="other"),
        prior_state={"values": {"root_module": {"resources": [SECRET_DATA]}}},
    ),
    "an import id": plan(change(cluster(), cluster(), importing={"id": OLD}, type=LEGACY)),
    "an output": plan(output_changes={"o": SECRET_OUTPUT}),
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", PLANS)
def test_it_stays_hidden(cli, tree, name, format):
    source = resource(f'paused = "{NEW[:3]}"\ntags = {{}}')
    tree.write({"main.tf": source})
    run = cli("verify", "-", "--fix", f"--format={format}", stdin=json.dumps(PLANS[name]))
    assert run.status == int(name != "an import id")
    assert "hunter2" not in run.out + run.err and "424242" not in run.out + run.err
    assert tree.read("main.tf") == source


def test_a_secret_from_atlas_is_not_written_into_the_configuration(declined):
    document = plan(change(cluster(tags={"a": OLD}), cluster()), **VARIABLE)
    assert "{ a = (sensitive value) } -> null" in declined(document, resource('name = "db"'))


def test_a_sensitive_output_of_the_whole_cluster_hides_nothing_in_it(verify):
    live, planned = zones("Europe"), zones("America")
    output = {"actions": ["update"], "before": live, "after": planned, "after_sensitive": True}
    report = verify(plan(change(live, planned), output_changes={"o": output}))
    assert '"Europe" -> "America"' in report.findings[0]["message"]
    assert report.text.count("Europe") == 1 and "so may output.o." in report.text
