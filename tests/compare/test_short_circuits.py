"""Before Terraform 1.12, `false && x` fails if x does."""

import pytest

from ..roots.samples import BACKEND
from ..samples import CLUSTER

UNSET = 'variable "size" {\n  type    = object({ gb = number })\n  default = null\n}\n'
RECENT = 'terraform {\n  required_version = ">= 1.12"\n}\n'
GUARDED = "var.size != null ? var.size.gb > 9 : false"
SHORT = "var.size != null && var.size.gb > 9"


@pytest.mark.parametrize(
    ("before", "settings", "status"), [(GUARDED, "", 1), (GUARDED, RECENT, 0), (SHORT, "", 0)]
)
def test_the_new_code_may_not_need_a_later_terraform(tree, cli, before, settings, status):
    for folder, paused in (("a", before), ("b", SHORT)):
        cluster = CLUSTER.replace("{\n", f"{{\n  paused = {paused}\n", 1)
        tree.write({f"{folder}/main.tf": BACKEND + UNSET + settings + cluster})
    assert cli("rewrite", "b").status == 0
    run = cli("compare", "a", "b")
    assert run.status == status
    assert ("only since Terraform 1.12" in run.out) == bool(status)
