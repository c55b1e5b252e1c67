"""The attribute syntax that provider 1.29 to 1.41 had as a preview."""

import pytest

from ..samples import VERSIONS, adding

REGIONS = """[{
      provider_name   = "AWS"
      region_name     = "US_EAST_1"
      priority        = 7
      electable_specs = { instance_size = "M30", node_count = 3 }
    }]"""


def cluster(specs, *lines):
    text = f"""\
resource "mongodbatlas_advanced_cluster" "early" {{
  mongo_db_major_version = "8"
  cluster_type           = "SHARDED"

  replication_specs = {specs}
}}
"""
    return adding(text, *lines)


WRITTEN = f"[{{\n    num_shards = 2\n    region_configs = {REGIONS}\n  }}]"
PLAIN = WRITTEN.replace("    num_shards = 2\n", "")


def test_shards_are_expanded_and_the_version_keeps_its_spelling(migrate):
    after = migrate(cluster(WRITTEN)).changed["main.tf"]
    assert "range(2)" in after and "num_shards" not in after and '= "8"\n' in after


def test_what_is_already_right_is_left_alone(migrate):
    assert migrate(cluster(PLAIN)).changed == {}


def test_a_removed_option_goes_without_touching_the_specs(migrate):
    options = 'advanced_configuration = { default_read_concern = "local", no_table_scan = true }'
    result = migrate(cluster(PLAIN, options))
    after = result.changed["main.tf"]
    assert PLAIN in after and "no_table_scan" in after and "default_read_concern" not in after
    assert result.names() == ["dropped-argument"]


@pytest.mark.parametrize(
    "specs, count",
    [
        ("[merge({ num_shards = 3 }, { region_configs = [] })]", "range(spec.num_shards)"),
        ("[{ num_shards = 3, region_configs = local.regions }]", "range(spec.num_shards)"),
        ("[merge(var.any, { num_shards = 3 })]", "range(try(coalesce(spec.num_shards, 1), 1))"),
    ],
)
def test_a_computed_list_is_expanded_once(migrate, specs, count):
    once = migrate(cluster(specs)).changed
    assert count in once["main.tf"] and 'if key != "num_shards"' in once["main.tf"]
    assert migrate(once).changed == {}


@pytest.mark.parametrize(
    "line", ["disk_size_gb = 40", "lifecycle { ignore_changes = [replication_specs[1].zone_name] }"]
)
def test_what_cannot_follow_a_computed_list_is_refused(migrate, line):
    result = migrate(cluster("[merge(var.any, { num_shards = 3 })]", line))
    assert result.changed == {} and "unsupported-value" in result.names()


def test_a_value_that_may_hide_shards_is_warned_of_while_on_1(migrate):
    text = cluster("var.specs") + 'variable "specs" {}\n'
    assert "hidden-num-shards" not in migrate(text).names()
    assert "hidden-num-shards" in migrate(text + VERSIONS).names()


def test_computed_zones_are_matched_by_position(migrate):
    text = cluster("[merge(var.any, { num_shards = 3 })]").replace("SHARDED", "GEOSHARDED")
    assert migrate(text).names() == ["zone-order"]
