"""Turn the maps of settings that provider 1.12 removed into their blocks.

Covers the key services of mongodbatlas_encryption_at_rest, the thresholds of an alert, and `aws` of
cloud provider access. A map that is not written out is reported instead.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/1.0.0-upgrade-guide.md
"""

from ...terraform.verbs import map_to_block
from ..rule import Rule

_MAPS = (
    "mongodbatlas_encryption_at_rest.aws_kms",
    "mongodbatlas_encryption_at_rest.azure_key_vault",
    "mongodbatlas_encryption_at_rest.google_cloud_kms",
    "mongodbatlas_alert_configuration.metric_threshold",
    "mongodbatlas_alert_configuration.threshold",
    "data.mongodbatlas_alert_configuration.metric_threshold",
    "data.mongodbatlas_alert_configuration.threshold",
    "mongodbatlas_cloud_provider_access_setup.aws",
)

RULE = Rule(
    order=130,
    targets=(1, 2),
    verbs=[
        *(map_to_block(subject, f"{subject.rpartition('.')[2]}_config") for subject in _MAPS),
        map_to_block("mongodbatlas_cloud_provider_access_authorization.aws", "aws"),
    ],
)
