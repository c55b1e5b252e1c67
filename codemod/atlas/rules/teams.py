"""Rename mongodbatlas_teams to mongodbatlas_team.

It is the same resource and data source under a new name, and references follow. The resource is
imported again, by an id that only the state has. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from ...terraform.verbs import retype
from ..reimport import RenamedType
from ..rule import Rule

_OLD, _NEW = "mongodbatlas_teams", "mongodbatlas_team"

RULE = Rule(
    order=90,
    verbs=[retype(f"data.{_OLD}", _NEW)],
    renamed_types=[RenamedType(_OLD, _NEW, "{org_id}-{team_id}")],
)
