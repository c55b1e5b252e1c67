"""The old id was computed, and so not sensitive even where the names in it were."""

import pytest

from .samples import A, cluster, has

READER = f'resource "terraform_data" "t" {{\n  input = {A}.id\n}}\n'


@pytest.mark.parametrize("sensitive", ["true", "false"])
def test_the_old_id_does_not_become_sensitive(migrate, sensitive):
    variable = f'variable "project" {{\n  sensitive = {sensitive}\n}}\n'
    resource = cluster("a").replace('"p"', "var.project")
    changed, _ = migrate({"main.tf": variable + resource + READER})
    assert has(changed["main.tf"], "nonsensitive(sensitive(join(") == (sensitive == "true")
