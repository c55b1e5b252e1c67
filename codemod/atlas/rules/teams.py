"""Rename the mongodbatlas_teams data source to mongodbatlas_team.

It is the same data source under its new name. References follow. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from ...terraform.verbs import retype
from ..rule import Rule

RULE = Rule(order=90, verbs=[retype("data.mongodbatlas_teams", "mongodbatlas_team")])
