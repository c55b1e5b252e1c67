"""The values to try where the code does not show one, by the place that the value reaches."""

from collections.abc import Mapping
from enum import Enum, IntEnum, auto

from msgspec import Struct


class Variation(IntEnum):
    """Each varies every unseen value at once, so more inputs do not mean more trials."""

    DEFAULTS = auto()  # A variable has its default, and anything else a usual value.
    USUAL = auto()  # Also a variable whose default a caller elsewhere may replace.
    OTHER = auto()  # Flags off, no optional nodes, one shard, another cloud.
    NULL = auto()
    ODD = auto()  # What provider 1.x respelled or took for "not set". Only for computed values.
    FREE_TIER = auto()
    EMPTY = auto()  # Optional collections.
    ABSENT = auto()  # `count` and `for_each` give no instance.
    ENDPOINT = auto()  # Atlas reports a private endpoint.
    NEW = auto()  # Nothing exists yet, so Atlas has reported nothing.


class Shape(Enum):
    TEXT = auto()  # A made-up string that names where it comes from.
    LIST = auto()  # The samples are numbers of elements.
    MAP = auto()
    SCALAR = auto()


class Samples(Struct, frozen=True):
    shape: Shape
    usual: tuple[object, ...] = ()  # Taken in turn, so that two regions get two names.
    variants: Mapping[Variation, object] = {}


def _scalar(*usual: object, **variants: object) -> Samples:
    return Samples(Shape.SCALAR, usual, {Variation[k.upper()]: v for k, v in variants.items()})


TEXT = Samples(Shape.TEXT)
FLAG = _scalar(True, other=False)
NUMBER = _scalar(2, 3)
COMPARED_NUMBER = _scalar(2, other=0)
TRUE, FALSE = _scalar(True), _scalar(False)
SWITCH = _scalar(True, absent=False)
COUNT = _scalar(1, absent=0)
INSTANCES = Samples(Shape.MAP, (1,), {Variation.ABSENT: 0})
ELEMENTS = Samples(Shape.LIST, (2,), {Variation.OTHER: 1, Variation.EMPTY: 0})
_OPTIONAL_TEXT = Samples(Shape.TEXT, (), {Variation.NULL: None, Variation.ODD: ""})
_OPTIONAL_FLAG = _scalar(True, other=False, null=None)
_OPTIONAL_NUMBER = _scalar(60, null=None)
_OPTIONAL_NODES = _scalar(1, other=0, null=None)
_REGION = _scalar(
    "EU_WEST_1", "US_EAST_1", "CA_CENTRAL_1", "US_WEST_2", "SA_EAST_1", odd="EU-WEST-3"
)
_SIZE = _scalar("M30", free_tier="M0")
_IOPS = _scalar(3000, null=None, odd=0, free_tier=None)
_VOLUME = _scalar("PROVISIONED", null=None, odd="", free_tier=None)
_BACKING = _scalar("AWS", null=None, odd="")
_SMALLEST, _LARGEST = _scalar("M10", null=None, odd=""), _scalar("M60", null=None, odd="")
_TAGS = Samples(Shape.MAP, (1,), {Variation.EMPTY: 0})

BY_ARGUMENT = {
    **dict.fromkeys(("project_id", "name", "key", "value", "expiration_date"), TEXT),
    "cluster_type": _scalar("GEOSHARDED"),
    "mongo_db_major_version": _scalar("8.0", null=None, odd="8"),
    "provider_name": _scalar("AWS", other="GCP", free_tier="TENANT"),
    "backing_provider_name": _BACKING,
    "provider_settings_backing_provider_name": _scalar("AWS"),
    **dict.fromkeys(("region_name", "provider_region_name"), _REGION),
    **dict.fromkeys(("instance_size", "provider_instance_size_name"), _SIZE),
    **dict.fromkeys(("disk_iops", "provider_disk_iops"), _IOPS),
    **dict.fromkeys(("ebs_volume_type", "provider_volume_type"), _VOLUME),
    "disk_size_gb": _scalar(40, null=None, odd=0),
    "num_shards": _scalar(2, other=1),
    "priority": _scalar(6, 7, 5),
    "electable_nodes": _scalar(3, 2),
    "replication_factor": _scalar(5, null=None, odd=0),
    "node_count": _scalar(3, 2),
    **dict.fromkeys(("read_only_nodes", "analytics_nodes"), _OPTIONAL_NODES),
    "compute_min_instance_size": _SMALLEST,
    "provider_auto_scaling_compute_min_instance_size": _SMALLEST,
    "compute_max_instance_size": _LARGEST,
    "provider_auto_scaling_compute_max_instance_size": _LARGEST,
    "custom_openssl_cipher_config_tls12": ELEMENTS,
    **dict.fromkeys(("tags", "labels"), _TAGS),
}
BY_KIND = {"string": _OPTIONAL_TEXT, "bool": _OPTIONAL_FLAG, "number": _OPTIONAL_NUMBER}
