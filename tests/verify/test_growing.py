"""A migrated cluster that Atlas has scaled gets another shard."""

import pytest

from .plans import change, cluster, plan, region, shard
from .sources import resource
from .test_scaling import ON, SIZE, ignoring, sized

GROWING = sized("M50", "M50"), sized("M50", "M50", "M30")
PATHS = [SIZE % index for index in range(3)]
VARIABLE = 'variable "size" {\n  default = "M30"\n}\n'


def test_the_new_shard_gets_the_running_size_and_its_path(verify, fixed):
    document, source = plan(change(*GROWING)), ignoring('"M30"', *PATHS[:2])
    report = verify(document, source)
    assert set(report.names) == {
        "plan-changes-shards",
        "plan-adds-unscaled-nodes",
        "plan-leaves-scaling-unprotected",
    }
    assert "the new nodes get `instance_size` M30, beside others that run M50" in report.text
    assert fixed(document, source) == ignoring('"M50"', *PATHS)


def test_the_default_of_a_shared_module_stays_and_the_call_gets_an_argument(fixed, tree):
    call = 'module "%s" {\n  source = "./db"\n%s}\n'
    module = ignoring("var.size", *PATHS) + VARIABLE
    document = plan(
        change(*GROWING, module="module.a"), change(*[sized("M30")] * 2, module="module.b")
    )
    files = {"main.tf": call % ("a", "") + call % ("b", ""), "db/main.tf": module}
    assert fixed(document, files) == call % ("a", '  size   = "M50"\n') + call % ("b", "")
    assert tree.read("db/main.tf") == module


@pytest.mark.parametrize("scales_down", [True, False])
def test_a_cluster_that_runs_below_its_configured_size(verify, scales_down):
    scaling = ON | {"compute_scale_down_enabled": scales_down}
    document = plan(change(sized("M20", scaling=scaling), sized("M20", "M30", scaling=scaling)))
    assert bool(verify(document, ignoring('"M30"', *PATHS), "--fix").files) == scales_down


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_unit_that_leaves_the_size_out_gets_an_input(verify, tree, newline):
    unit = 'terraform {\n  source = "../db"\n}\ninputs = {\n  n = 3\n}\n'.replace("\n", newline)
    files = {"live/terragrunt.hcl": unit, "db/main.tf": ignoring("var.size", *PATHS) + VARIABLE}
    document = plan(change(*GROWING), variables={"size": {"value": "M30"}})
    assert verify(document, files, "live", "--fix").files == ["live/terragrunt.hcl"]
    assert tree.read("live/terragrunt.hcl") == unit.replace(
        "n = 3", f'n    = 3{newline}  size = "M50"'
    )
    assert verify(document, {}, "live", "--fix").files == []


def test_the_disk_too(fixed):
    def with_disks(*sizes):
        specs = ({"node_count": 3, "disk_size_gb": size} for size in sizes)
        return cluster(*(shard("Z", region(electable_specs=s, auto_scaling=ON)) for s in specs))

    def source(size):
        return ignoring(size, *PATHS).replace("instance_size", "disk_size_gb")

    assert fixed(plan(change(with_disks(200), with_disks(200, 40))), source(40)) == source(200)


def test_a_size_that_was_chosen_for_the_new_shard_stands(declined):
    shards = ", ".join(
        f'{{ region_configs = [{{ electable_specs = {{ instance_size = "{size}" }} }}] }}'
        for size in ("M50", "M50", "M30")
    )
    assert "configured so" in declined(
        plan(change(*GROWING)), resource(f"replication_specs = [{shards}]")
    )


@pytest.mark.parametrize(
    "value, names",
    [(sized("M30", "M30"), 1), (sized("M30"), 0), (sized("M30", "M30", scaling={}), 0)],
)
def test_an_empty_plan_shows_whether_the_list_is_long_enough(verify, value, names):
    report = verify(plan(change(value, value)), ignoring('"M30"', PATHS[0]))
    assert (report.status, report.names) == (0, ["plan-leaves-scaling-unprotected"] * names)
