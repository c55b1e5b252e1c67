"""A data source in an installed module changes shape with the provider that its caller picks."""

import json

from ..samples import VERSIONS, call, output

SOURCE = "git::https://example.com/lookup.git?ref=v3"
LOOKUP = 'data "mongodbatlas_advanced_cluster" "found" {}\n'


def test_its_readers_are_rewritten_when_the_module_admits_2(migrate):
    installed = {"Key": "child", "Source": SOURCE, "Dir": ".terraform/modules/child"}
    reader = output("module.child.value.connection_strings[0].standard_srv")
    module = LOOKUP + output("data.mongodbatlas_advanced_cluster.found")
    changed = migrate(
        {
            "main.tf": VERSIONS + call(SOURCE) + reader,
            ".terraform/modules/modules.json": json.dumps({"Modules": [installed]}),
            ".terraform/modules/child/main.tf": VERSIONS.replace("~> 1.41", ">= 1.9") + module,
        }
    ).changed
    assert list(changed) == ["main.tf"]
    assert "value.connection_strings.standard_srv" in changed["main.tf"]
