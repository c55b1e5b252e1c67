"""Rename the old private endpoint types to their mongodbatlas_privatelink successors.

Covers mongodbatlas_private_endpoint, its interface link, and the endpoint service for Data Lake.
The old types were for AWS alone, which the new ones are told. Each resource is imported again.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/1.0.0-upgrade-guide.md
"""

from ...terraform.readers.flow.views import Caveat
from ...terraform.readers.rewrite.verb_conversion import Verb
from ...terraform.verbs import add_argument, drop_argument, rename_argument, rename_read, retype
from ..cluster.reads.findings import VALUE_CHANGES
from ..reimport import RenamedType
from ..rule import Rule

_NEW_ID = Caveat(VALUE_CHANGES, "the new type encodes more in its id, so the value changes")
_OLD_ENDPOINT = "mongodbatlas_private_endpoint"
_OLD_LINK = "mongodbatlas_private_endpoint_interface_link"
_OLD_LAKE = "mongodbatlas_privatelink_endpoint_service_adl"


def _link_verbs(link: str) -> list[Verb]:
    return [
        rename_argument(f"{link}.interface_endpoint_id", "endpoint_service_id"),
        rename_read(f"{link}.connection_status", "aws_connection_status"),
        rename_read(f"{link}.id", "id", caveat=_NEW_ID),
        add_argument(f"{link}.provider_name", "AWS"),
    ]


_ENDPOINT = RenamedType(
    _OLD_ENDPOINT,
    "mongodbatlas_privatelink_endpoint",
    "{project_id}-{private_link_id}-{provider_name}-{region}",
    [rename_read(f"{_OLD_ENDPOINT}.id", "id", caveat=_NEW_ID)],
)
_LINK = RenamedType(
    _OLD_LINK,
    "mongodbatlas_privatelink_endpoint_service",
    "{project_id}--{private_link_id}--{interface_endpoint_id|endpoint_service_id}--AWS",
    _link_verbs(_OLD_LINK),
)
_LAKE = RenamedType(
    _OLD_LAKE,
    "mongodbatlas_privatelink_endpoint_service_data_federation_online_archive",
    "{project_id}--{endpoint_id}",
    [drop_argument(f"{_OLD_LAKE}.type")],
)
_TYPES = (_ENDPOINT, _LINK, _LAKE)

RULE = Rule(
    order=110,
    targets=(1, 2),
    verbs=[
        *(retype(f"data.{each.old}", each.new) for each in _TYPES),
        add_argument(f"data.{_OLD_ENDPOINT}.provider_name", "AWS"),
        *_link_verbs(f"data.{_OLD_LINK}"),
    ],
    renamed_types=_TYPES,
)
