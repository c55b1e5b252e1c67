"""Turn the timeouts block of an IP access list into an attribute.

Both targets take timeouts = { ... } on mongodbatlas_project_ip_access_list.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/resources/project_ip_access_list.md
"""

from ...terraform.verbs import block_to_attribute
from ..rule import Rule

_TIMEOUTS = "mongodbatlas_project_ip_access_list.timeouts"

RULE = Rule(order=80, targets=(1, 2), verbs=[block_to_attribute(_TIMEOUTS, "read", "delete")])
