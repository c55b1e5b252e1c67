"""The old id was computed, and so not sensitive even where the names in it were."""

import pytest

from .samples import A, cluster, has

READER = f'resource "terraform_data" "t" {{\n  input = {A}.id\n}}\n'


ROOT = 'provider "mongodbatlas" {}\n'
VARIABLE = 'variable "project" {}\n'


@pytest.mark.parametrize(
    "rest, project, is_unmarked",
    [
        (ROOT + VARIABLE, "var.project", False),
        (ROOT + VARIABLE.replace("{}", "{\n  sensitive = true\n}"), "var.project", True),
        (VARIABLE, "var.project", True),  # A caller that was not scanned may pass a secret.
        (ROOT, "mongodbatlas_project.shop.id", False),
        (ROOT + "locals {\n  id = data.aws_ssm_parameter.id.value\n}\n", "local.id", True),
    ],
)
def test_the_old_id_does_not_become_sensitive(migrate, rest, project, is_unmarked):
    changed, _ = migrate({"main.tf": rest + cluster("a").replace('"p"', project) + READER})
    assert has(changed["main.tf"], "nonsensitive(sensitive(join(") == is_unmarked
