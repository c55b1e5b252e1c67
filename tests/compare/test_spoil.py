import pytest

from .conftest import cluster
from .spoil import spoilt_copy, verdict

# Everything in it shows in the plan, so no spoil is harmless.
ORIGINAL = cluster("num_shards = 2\n  disk_size_gb = 40\n  cloud_backup = true")
ORIGINAL += 'output "uri" {\n  value = mongodbatlas_cluster.db.srv_address\n}\n'


@pytest.mark.parametrize("seed", range(25))
def test_a_spoilt_rewrite_differs(tree, seed):
    tree.write({"before/main.tf": ORIGINAL})
    before, after = tree.root / "before", tree.root / "after"
    spoil = spoilt_copy(before, after, seed)
    assert verdict(before, after) == "differs", spoil
