"""A Terraform stack is a caller that is never edited."""

import pytest

from .samples import A, call, cluster, output

MODULE = cluster("a") + output(A, "cluster") + output(f"{A}.id", "id") + output(f"{A}.name", "name")
COMPONENT = 'component "db" {\n  source = "../db"\n}\n'
READERS = """\
component "app" {
  source = "./app"
  inputs = {
    url  = component.db.cluster.srv_address
    id   = component.db.id
    name = component.db.name
  }
}
"""


def named(result):
    return [(file, line) for name, file, line in result.findings if name == "stack-reads-output"]


@pytest.mark.parametrize("suffix", ["tfcomponent", "tfstack"])
@pytest.mark.parametrize("select, lines", [((), [4]), (("plain-outputs",), [4, 5])])
def test_it_is_told_of_each_output_that_changes(migrate, suffix, select, lines):
    stack = {f"stack/db.{suffix}.hcl": COMPONENT, f"stack/app.{suffix}.hcl": READERS}
    result = migrate({"db/main.tf": MODULE} | stack, select=select)
    assert list(result.changed) == ["db/main.tf"]
    assert sorted(named(result)) == [(f"stack/app.{suffix}.hcl", line) for line in lines]


def test_a_component_keeps_its_outputs_although_a_root_calls_it_too(migrate):
    files = {
        "db/main.tf": MODULE,
        "live/main.tf": 'provider "mongodbatlas" {}\n' + call("db", "../db"),
    }
    assert "base64encode" not in migrate(files).changed["db/main.tf"]
    assert "base64encode" in migrate({"stack/db.tfcomponent.hcl": COMPONENT}).changed["db/main.tf"]
