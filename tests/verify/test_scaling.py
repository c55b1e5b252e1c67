"""Auto-scaled clusters: `ignore_changes`, and `use_effective_fields` in its place."""

import pytest

from .plans import UNKNOWN, change, cluster, in_blocks, moved, plan, region, shard
from .sources import ADDRESS, resource

ON, DISK = {"compute_enabled": True}, {"disk_gb_enabled": True}
SIZE = "replication_specs[%d].region_configs[0].electable_specs.instance_size"
SPECS = """replication_specs = [for shard in range(var.n) : {
  region_configs = [{ electable_specs = { instance_size = %s } }]
}]"""


def sized(*sizes, scaling=ON, zone="Z", **more):
    return cluster(*(shard(zone, region(size=s, auto_scaling=scaling)) for s in sizes), **more)


def ignoring(size, *entries):
    rows = "".join(f"    {entry},\n" for entry in entries)
    return resource(f"{SPECS % size}\n\nlifecycle {{\n  ignore_changes = [\n{rows}  ]\n}}")


def test_many_specs_are_one_short_finding(verify):
    def wide(size):
        specs = dict.fromkeys(
            ("read_only_specs", "analytics_specs"), region(size=size)["electable_specs"]
        )
        regions = [region(name, size=size, auto_scaling=ON, **specs) for name in "ABC"]
        return cluster(*[shard("Z", *regions)] * 5)

    (finding,) = verify(
        plan(moved(wide("M50"), wide("M40"))), resource("replication_specs = var.a")
    ).findings
    assert "from M50 to M40 on 45 specs" in finding["message"]
    assert "the 45 paths `replication_specs[0-4].region_configs[0-2].{" in finding["message"]
    assert len(finding["message"]) < 400


def test_every_shard_is_ignored_if_one_was_scaled(fixed):
    document = plan(moved(sized("M30", "M50"), sized("M30", "M30")))
    assert fixed(document, resource(SPECS % '"M30"')) == ignoring('"M30"', SIZE % 0, SIZE % 1)


def test_a_list_that_is_too_short_is_extended(fixed):
    scaled = moved(sized("M40", "M50", "M60"), sized("M40", "M30", "M30"), key="[0]")
    document = plan(scaled, change(*[sized("M30", "M30", scaling={})] * 2, key="[1]"))
    before, after = (ignoring("var.size", *(SIZE % n for n in range(most))) for most in (1, 3))
    assert fixed(document, before) == after


def test_an_instance_that_does_not_scale_keeps_control_of_its_size(declined):
    fixed_size = change(*[sized("M30", scaling={})] * 2, key="[1]")
    document = plan(moved(sized("M50"), sized("M30"), key="[0]"), fixed_size)
    text = declined(document, resource(SPECS % "var.size"))
    assert "db[1] shares this code, and does not scale by itself" in text


@pytest.mark.parametrize(
    "entry",
    [
        moved(sized("M50", scaling=DISK), sized("M30", scaling=DISK)),
        moved(sized("M10"), sized("M30")),  # It does not scale down.
        moved(sized("M50"), sized("M30", scaling={"compute_enabled": False})),
        change(sized("M50"), sized("M30")),  # The last apply left it at M50.
    ],
)
def test_a_size_that_atlas_cannot_be_shown_to_have_chosen_is_left(declined, entry):
    declined(plan(entry), resource(SPECS % '"M30"'))


def test_the_one_disk_size_of_provider_1(fixed):
    live, planned = (in_blocks(sized("M30", scaling=DISK, disk_size_gb=gb)) for gb in (200, 40))
    text = fixed(plan(change(live, planned, importing={})), resource("disk_size_gb = 40"))
    assert "ignore_changes = [disk_size_gb]" in text


def test_scaling_that_the_code_omits_stays_on(fixed):
    document = plan(moved(sized("M50"), sized("M30", scaling=UNKNOWN)))
    assert SIZE % 0 in fixed(document, resource(SPECS % "var.size"))


def test_the_upgrade_of_a_state_is_a_migration(verify):
    live, emptied = sized("M30", scaling={}), cluster({"region_configs": None})
    document = plan(change(live, sized("M40", scaling={})), resource_drift=[change(emptied, live)])
    assert "an edit that was not applied yet" in verify(document).text


def test_a_path_that_was_taken_out_to_resize_a_shard_stays_out(declined):
    document = plan(change(sized("M50", "M50"), sized("M50", "M30")))
    declined(document, ignoring('"M30"', SIZE % 0))


def test_scaling_since_the_last_apply_is_left_to_atlas(fixed):
    live, planned = sized("M50"), sized("M30")
    document = plan(change(live, planned), resource_drift=[change(planned, live)])
    assert f"ignore_changes = [{SIZE % 0}]" in fixed(document, resource(SPECS % '"M30"'))


def effective(*sizes, **more):
    return sized(*sizes, use_effective_fields=True, **more)


DEFAULT_ZONE = "ZoneName managed by Terraform"


@pytest.mark.parametrize(
    "live, planned, words",
    [
        (sized("M30"), effective("M30"), None),
        (sized("M50", paused=False), effective("M30", paused=UNKNOWN), None),
        (sized("M30", "M30"), effective("M30", "M30"), None),
        (sized("M50", zone=DEFAULT_ZONE), effective("M30", zone=UNKNOWN), None),
        (sized("M50"), effective("M30", zone=UNKNOWN), 'Edit: set `zone_name` to "Z"'),
        (sized("M50", "M50"), effective("M30", "M30"), "from M50 to M30 on 2 specs"),
        (sized("M50", scaling={}), effective("M30", scaling={}), '"M50" -> "M30"'),
        (sized("M30"), effective("M30", scaling=UNKNOWN), "auto_scaling`: {"),
        (sized("M30"), effective("M30", scaling={"compute_enabled": False}), "true -> false"),
        (effective("M30"), sized("M30"), "`use_effective_fields`: true -> null"),
        (effective("M30"), effective("M10"), "an ordinary change"),
    ],
)
def test_effective_fields(verify, live, planned, words):
    report = verify(plan(change(live, planned)), resource(SPECS % "var.size"))
    if words:
        assert report.status == 1 and words in report.text
    else:
        assert (report.status, report.names) == (0, ["harmless-effective-fields"])


@pytest.mark.parametrize("held, status", [("srv", 0), ("another", 1)])
def test_an_output_that_effective_fields_leave_open(verify, held, status):
    live, planned = sized("M50", connection_strings={"a": "srv"}), effective(
        "M30", connection_strings=UNKNOWN
    )
    output = {"actions": ["update"], "before": held, "after_unknown": True}
    document = plan(change(live, planned), output_changes={"o": output})
    assert verify(document, resource(SPECS % "var.size")).status == status


def test_a_literal_under_a_guard_is_corrected_and_idle_specs_are_not_counted(verify, fixed):
    def with_analytics(*specs):
        made = (region(analytics_specs={"instance_size": s, "node_count": n}) for s, n in specs)
        return cluster(*(shard("Z", each) for each in made))

    document = plan(
        change(with_analytics(("M50", 1), ("M10", 0)), with_analytics(("M30", 1), ("M30", 0)))
    )
    source = resource(
        SPECS.replace("electable", "analytics") % 'var.nodes[shard] > 0 ? "M30" : null'
    )
    assert len(verify(document, source).findings) == 1
    assert fixed(document, source, f"--adopt={ADDRESS}") == source.replace("M30", "M50")
