"""Remove start_asap = false.

The argument is read-only in provider 2.x. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from ...terraform.verbs import drop_argument
from ..rule import Rule

_START_ASAP = "mongodbatlas_maintenance_window.start_asap"

RULE = Rule(order=70, verbs=[drop_argument(_START_ASAP, only_if=False)])
