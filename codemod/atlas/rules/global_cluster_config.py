"""Read custom_zone_mapping_zone_id instead of custom_zone_mapping.

The new attribute holds zone ids where the old one held spec ids. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/2.0.0-upgrade-guide.md
"""

from ...terraform.readers.flow.views import Caveat
from ...terraform.verbs import rename_read
from ..cluster.reads.findings import VALUE_CHANGES
from ..rule import Rule

_OLD = "mongodbatlas_global_cluster_config.custom_zone_mapping"
_NEW = "custom_zone_mapping_zone_id"
_CAVEAT = Caveat(VALUE_CHANGES, "the mapping held spec ids, and now holds zone ids")

RULE = Rule(order=60, verbs=[rename_read(s, _NEW, caveat=_CAVEAT) for s in (_OLD, f"data.{_OLD}")])
