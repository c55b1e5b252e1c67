"""Zones and regions get a loop, a sort or a fallback only where they need one."""

import re

import pytest

from tf_migrate import Options, rewrite

from ..samples import CLUSTER, adding

WITHOUT_REGION = re.sub(r".*provider_region_name.*\n", "", CLUSTER)


@pytest.fixture
def written(tree):
    """The new text with single spaces."""

    def run(text, variables='variable "place" {}\n', target=2):
        tree.write({"main.tf": text, "variables.tf": variables})
        result = rewrite(".", options=Options(target=target, assume_root=True))
        return re.sub(r"\s+", " ", "".join(file.after for file in result.files))

    return run


def block(name, *lines, for_each=None):
    body = "\n".join(lines)
    if for_each:
        return f'dynamic "{name}" {{\nfor_each = {for_each}\ncontent {{\n{body}\n}}\n}}'
    return f"{name} {{\n{body}\n}}"


def region(name, priority=7, nodes=3, for_each=None):
    lines = f"region_name = {name}", f"priority = {priority}", f"electable_nodes = {nodes}"
    return block("regions_config", *lines, for_each=for_each)


def zone(*lines, shards=1, for_each=None):
    return block("replication_specs", f"num_shards = {shards}", *lines, for_each=for_each)


@pytest.mark.parametrize("target", [1, 2])
def test_an_optional_zone_is_a_conditional_on_what_differs(written, target):
    optional = zone(region("var.place", nodes=5), shards=2, for_each="var.big ? [1] : []")
    text = written(adding(CLUSTER, optional), target=target)
    assert 'region_name = var.big ? var.place : "US_EAST_1" priority = 7' in text
    assert "range(var.big ? 2 : 1)" in text and "node_count = var.big ? 5 : 3" in text
    assert "locals" not in text
    assert ('zone_name = var.big ? null : "Zone 1"' in text) == (target == 1)


def test_an_optional_zone_of_several_regions_has_one_loop(written):
    regions = region('"EU_WEST_2"', 6, 2), region('"EU_WEST_3"')
    text = written(adding(CLUSTER, zone(*regions, for_each="var.wide ? [1] : []")))
    assert 'coalescelist( var.wide ? [ { region_name = "EU_WEST_3"' in text
    assert re.findall(r"for (\w+) in", text) == ["region"]


def test_an_optional_region_is_a_conditional_too(written):
    optional = region("regions_config.value", for_each="var.place == null ? [] : [var.place]")
    text = written(adding(CLUSTER, zone(optional)))
    assert 'region_name = var.place != null ? var.place : "US_EAST_1"' in text
    assert " for " not in text


def test_the_only_region_of_each_zone_needs_no_loop(written):
    zones = zone(region("replication_specs.value"), for_each="var.places")
    text = written(adding(CLUSTER, zones))
    assert "region_configs = [{" in text and "regions_config" not in text


@pytest.mark.parametrize(
    "before, priority, is_sorted",
    [
        ([], "7 - regions_config.key", False),
        ([region('"EU_WEST_3"')], "6 - regions_config.key", False),
        ([region('"EU_WEST_3"', 5)], "7 - regions_config.key", True),
        ([], "5 + regions_config.key", True),
        ([], "7 - regions_config.value.rank", True),
    ],
)
def test_priorities_that_count_down_are_not_sorted(written, before, priority, is_sorted):
    listed = region("regions_config.value.name", priority, for_each="var.places")
    assert ("reverse(" in written(adding(WITHOUT_REGION, zone(*before, listed)))) == is_sorted


def test_an_optional_region_with_a_literal_priority_is_put_in_its_place(written):
    spare = region('"EU_WEST_2"', 6, for_each="var.spare ? [1] : []")
    text = written(adding(WITHOUT_REGION, zone(spare, region('"EU_WEST_3"'))))
    assert "reverse(" not in text and text.index("EU_WEST_3") < text.index("EU_WEST_2")


@pytest.mark.parametrize("second, is_merged", [('"Paris"', True), ('"Rome"', False)])
def test_zones_that_may_be_equal_count_once(written, second, is_merged):
    zones = (zone(f"zone_name = {name}", region('"EU_WEST_3"')) for name in ('"Paris"', "var.name"))
    text = written(adding(WITHOUT_REGION, *zones), f'variable "name" {{ default = {second} }}\n')
    assert ("distinct(" in text) == is_merged


def test_a_value_of_an_optional_cluster_is_not_computed_while_it_is_off(written):
    listed = region("regions_config.value.name", "regions_config.value.rank", for_each="var.places")
    cluster = adding(WITHOUT_REGION, zone(listed), "lifecycle { enabled = var.places != null }")
    text = written(cluster, 'variable "places" { default = null }\n')
    assert "cluster_regions = var.places != null ? reverse(" in text


def test_a_short_test_gets_a_name_when_it_is_everywhere(written):
    cluster = CLUSTER.replace('"AWS"', "var.cloud").replace('"M10"', "var.size")
    regions = region('"EU_WEST_3"'), region('"EU_WEST_2"', 6)
    cluster = adding(cluster, 'backing_provider_name = "AWS"', "disk_size_gb = 20", zone(*regions))
    text = written(cluster, 'variable "cloud" {}\n')
    assert text.count('"TENANT"') == 1 and text.count("local.cluster_is_dedicated") == 6


@pytest.mark.parametrize(
    "repetition, settings, definition, read",
    [
        ("for_each = var.all", "each.value", "{ for key, value in var.all : key =>", "[each.key]"),
        ("count = var.on ? 1 : 0", "var.all", "var.on ?", ""),
    ],
)
def test_a_guard_of_several_lines_is_written_once(written, repetition, settings, definition, read):
    iops = f'provider_disk_iops = lookup({settings}.storage, "operations_per_second", 0)'
    readers = region('"EU_WEST_3"').replace("priority", "read_only_nodes = 1\npriority")
    cluster = adding(WITHOUT_REGION, repetition, iops, zone(readers))
    text = written(cluster, 'variable "all" {}\nvariable "on" {}\n').replace("= ( ", "= ")
    assert text.startswith(f"locals {{ cluster_disk_iops = {definition}")
    assert text.count(f"disk_iops = local.cluster_disk_iops{read} ") == 2


def test_a_new_object_with_one_member_takes_one_line(tree):
    tree.write({"main.tf": adding(CLUSTER, "auto_scaling_disk_gb_enabled = true # logs grow")})
    assert "auto_scaling = { disk_gb_enabled = true } # logs grow\n" in rewrite(".").files[0].after


@pytest.mark.parametrize("path, is_guarded", [("var.db.scale", False), ("var.db.other", True)])
def test_a_limit_that_is_null_without_scaling_needs_no_guard(written, path, is_guarded):
    limit = "provider_auto_scaling_compute_max_instance_size = try(var.db.scale.most, null)"
    text = written(adding(CLUSTER, f"auto_scaling_compute_enabled = can({path})", limit))
    assert ("compute_max_instance_size = try(" not in text) == is_guarded
