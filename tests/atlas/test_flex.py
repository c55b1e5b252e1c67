import json

import pytest

from .test_renamed_types import ROOT, names, state

WIKI = """\
resource "mongodbatlas_cluster" "wiki" {
  project_id                  = "p1"
  name                        = "wiki"
  provider_name               = "TENANT"
  backing_provider_name       = "AWS"
  provider_region_name        = "EU_WEST_1"
  provider_instance_size_name = "M2"
}
"""


def showing(provider):
    attributes = {"name": "wiki", "provider_name": provider, "provider_region_name": "EU_WEST_1"}
    attributes["replication_specs"] = [{"regions_config": [{"region_name": "EU_WEST_1"}]}]
    cluster = {"mode": "managed", "type": "mongodbatlas_cluster", "name": "wiki"}
    cluster["instances"] = [{"attributes": attributes}]
    return json.dumps(json.loads(state()) | {"resources": [cluster]})


def test_a_shared_tier_is_written_as_flex_if_the_state_shows_that(tree, run):
    findings = run({"main.tf": ROOT + WIKI, "s.tfstate": showing("FLEX")}, "--state=s.tfstate")
    assert names(findings) == ["not-compared"]  # The code alone does not show the new tier.
    assert '"FLEX"' in tree.read("main.tf") and "electable_specs" not in tree.read("main.tf")


@pytest.mark.parametrize(
    "files",
    [
        {"s.tfstate": showing("TENANT")},
        {"dev.tfvars": "", "prod.tfvars": ""},
        {"main.tf": ROOT + WIKI.replace('"M2"', "local.size") + 'locals { size = "M2" }\n'},
    ],
    ids=["state shows a tenant", "other environments", "size from a local"],
)
def test_otherwise_it_stays_a_tenant_with_a_warning(tree, run, files):
    findings = run(
        {"main.tf": ROOT + WIKI, "s.tfstate": showing("FLEX")} | files, "--state=s.tfstate"
    )
    assert "retired-tier" in names(findings) and '"TENANT"' in tree.read("main.tf")
