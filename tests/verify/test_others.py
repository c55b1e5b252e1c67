"""Outputs and other resources: consequences, `--accept`, and types that were renamed."""

import pytest

from .plans import ADVANCED, LEGACY, UNKNOWN, change, cluster, plan

KEPT = change(cluster(), cluster())
RESIZED = change(cluster(size="M50"), cluster(size="M40"))
SECRET = change({"a": 1}, {"a": 2}, type="vault_secret", module="module.m", key='["x"]')


def output(before, after):
    if after is UNKNOWN:
        return {"actions": ["update"], "before": before, "after_unknown": True}
    return {"actions": ["update"], "before": before, "after": after}


def test_consequences_are_folded_under_their_cause(verify):
    outputs = {"uri": output("x", UNKNOWN), "size": output("M50", "M40"), "own": output(1, 2)}
    reader = change({"uri": "x"}, {"uri": UNKNOWN}, type="app")
    replaced = change({"id": "x"}, {"id": UNKNOWN}, "delete", "create", type="peering")
    report = verify(plan(reader, replaced, RESIZED, output_changes=outputs))
    assert report.names == ["plan-changes-cluster", "plan-changes-other", "plan-changes-output"]
    assert report.findings[0]["message"].endswith("so may app.db, output.uri, output.size.")
    assert "peering.db is replaced" in report.text and "`own`" in report.text


def test_long_values_are_cut(verify):
    before, after = ({f"key{n}": letter * 3000 for n in range(30)} for letter in "ab")
    (finding,) = verify(plan(KEPT, output_changes={"o": output(before, after)})).findings
    assert len(finding["message"]) < 250 and finding["message"].endswith("and 29 more.")


@pytest.mark.parametrize(
    "address, status",
    [
        ('module.m.vault_secret.db["x"]', 0),
        ("module.m.vault_secret.db", 0),
        ("module.m", 0),
        ("module", 1),
        ("module.m.vault_secret.d", 1),
        ("vault_secret.db", 1),
    ],
)
def test_accepting_a_resource(verify, address, status):
    report = verify(plan(KEPT, SECRET), {}, "--accept", address)
    expected = ["plan-changes-other", "accept-unused"] if status else ["accepted-change"]
    assert (report.status, report.names) == (status, expected)


def test_accepting_outputs(verify):
    document = plan(KEPT, output_changes={"a": output(1, 2), "b": output(1, 2)})
    assert verify(document, {}, "--accept=output.a").status == 1
    assert verify(document, {}, "--accept=output.a", "--accept=b").status == 0


@pytest.mark.parametrize("address", [f"module.m.{ADVANCED}.db", "module.m"])
@pytest.mark.parametrize("after, action", [(cluster(paused=True), "update"), (None, "delete")])
def test_a_cluster_is_never_accepted(verify, address, after, action):
    document = plan(change(cluster(), after, action, module="module.m"))
    report = verify(document, {}, "--accept", address)
    assert (report.status, report.names[1:]) == (1, ["accept-unused"])


def test_the_old_type_is_named(verify):
    report = verify(plan(change(cluster(), cluster(), type=LEGACY)))
    assert (report.status, report.names) == (0, ["plan-holds-old-type"])


ENDPOINT = "mongodbatlas_privatelink_endpoint"


@pytest.mark.parametrize(
    "entry, status, words",
    [
        (change({}, {}, type="mongodbatlas_team", importing={}), 0, "is imported"),
        (change({}, {"timeouts": {"create": "1h"}}, type=ENDPOINT, importing={}), 0, "is imported"),
        (change({}, {"region": "x"}, type=ENDPOINT, importing={}), 1, "is updated"),
        (change(None, {}, "create", type="mongodbatlas_team"), 1, "needs an `import` block"),
        (change({}, None, "delete", type="mongodbatlas_teams"), 1, "terraform state rm"),
    ],
)
def test_a_renamed_type_is_only_imported(verify, entry, status, words):
    report = verify(plan(KEPT, entry))
    assert report.status == status and words in report.text
