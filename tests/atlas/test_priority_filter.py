"""Provider 2.x rejects a priority that it knows after one that it does not know yet."""

import pytest

REGION = """    region_configs {
      provider_name = "AWS"
      region_name   = "%s"
      priority      = %s
      electable_specs {
        instance_size = "M30"
        node_count    = %d
      }
    }
"""
CLUSTER = """variable "first" { default = 7 }
variable "near" { default = true }

resource "mongodbatlas_advanced_cluster" "a" {
  project_id   = "p"
  name         = "a"
  cluster_type = "REPLICASET"
  replication_specs {
%s  }
}
"""


@pytest.mark.parametrize(
    ("second", "is_filtered"),
    [("6", True), ("var.near ? 6 : 6", True), ("var.near ? 6 : 5", False)],
)
def test_the_list_is_filtered_if_terraform_knows_a_later_priority(migrate, second, is_filtered):
    regions = REGION % ("EU_WEST_1", "var.first", 2) + REGION % ("EU_WEST_2", second, 1)
    changed, _ = migrate(CLUSTER % regions)
    assert ("abs(region.priority) >= 0" in changed["main.tf"]) == is_filtered


def test_a_region_that_a_variable_chooses_has_an_unknown_priority(migrate):
    listed = "[var.near ? { n = 1, p = 7 } : { n = 2, p = 7 }, { n = 3, p = 6 }]"
    content = REGION.replace("region_configs", "content") % ("R${it.value.n}", "it.value.p", 2)
    regions = f'dynamic "region_configs" {{\nfor_each = {listed}\niterator = it\n{content}}}\n'
    changed, _ = migrate(CLUSTER % regions)
    assert "abs(region.priority) >= 0" in changed["main.tf"]
