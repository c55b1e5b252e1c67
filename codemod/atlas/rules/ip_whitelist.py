"""Rename mongodbatlas_project_ip_whitelist to mongodbatlas_project_ip_access_list.

The arguments are the same, and references follow. The resource is imported again.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/1.0.0-upgrade-guide.md
"""

from ...terraform.verbs import block_to_attribute, retype
from ..reimport import RenamedType
from ..rule import Rule

_OLD, _NEW = "mongodbatlas_project_ip_whitelist", "mongodbatlas_project_ip_access_list"
_ENTRY = RenamedType(
    _OLD,
    _NEW,
    "{project_id}-{aws_security_group|cidr_block|ip_address}",
    [block_to_attribute(f"{_OLD}.timeouts", "read", "delete")],
)

RULE = Rule(
    order=100,
    targets=(1, 2),
    verbs=[retype(f"data.{_OLD}", _NEW)],
    renamed_types=[_ENTRY],
)
