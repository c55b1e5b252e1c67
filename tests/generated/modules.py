"""A whole module around a random cluster: instances, readers, ignore_changes and a caller."""

from random import Random

from .clusters import body, random_cluster
from .text import block
from .values import Values

COMMON_READS = [
    "{}.name",
    "{}.connection_strings[0].standard_srv",
    "{}.connection_strings.0.standard",
    '{}.connection_strings[0]["standard_srv"]',
    "one({}.connection_strings).standard",
    "element({}.connection_strings, 0).standard_srv",
    "{}.connection_strings[*].standard_srv",
    "{}.connection_strings.*.standard",
    "length({}.connection_strings)",
    "[for each in {}.connection_strings : each.standard]",
    'try({}.connection_strings[0].private_endpoint[0].srv_connection_string, "none")',
    'lookup({}.connection_strings[0], "standard_srv", "none")',
    '"${{{}.connection_strings[0].standard_srv}}/app"',
    "length({}.replication_specs)",
    "sum({}.replication_specs[*].num_shards)",
]
LEGACY_READS = [
    "{}.srv_address",
    "{}.mongo_uri",
    "{}.mongo_uri_with_options",
    "{}.provider_name",
    "{}.provider_instance_size_name",
    "toset(flatten([for z in {}.replication_specs : z.regions_config[*].region_name]))",
]
_ZONE_READS = [
    "{}.replication_specs[#].zone_name",
    "{}.replication_specs[#].num_shards",
    "{}.replication_specs[#].region_configs[0].electable_specs[0].instance_size",
    "{}.replication_specs.#.region_configs.0.electable_specs.0.node_count",
    "{}.replication_specs[#].region_configs[*].region_name",
    "{}.replication_specs[*].zone_name",
    "{{ for z in {}.replication_specs : z.zone_name => z.num_shards }}",
]
_REQUIREMENT = 'mongodbatlas = { source = "mongodb/mongodbatlas", version = "~> 1.21" }'
TERRAFORM = block("terraform", block("required_providers", _REQUIREMENT))


def random_module(seed):
    """The text of each file, by its path. One with a child module converts only to target 2."""
    values = Values(Random(seed))
    cluster = random_cluster(values)
    repetition, name, key = values.random.choice(
        [
            *[("", '"app"', "")] * 3,
            ("count = 2", '"app-${count.index}"', "[1]"),
            (f"count = {values.variable(True, 'bool')} ? 1 : 0", '"app"', "[0]"),
            ('for_each = toset(["a", "b"])', '"app-${each.key}"', '["b"]'),
        ]
    )
    identity = ['project_id = "65f0c0ffee0000000000beef"', f"name = {name}"]
    items = [repetition, *identity, *body(cluster, values), _lifecycle(cluster, values)]
    resource = block(f'resource "{cluster.type}" "app"', *items)
    address = f"{cluster.type}.app"
    if values.chance(0.15) and not values.overrides:
        child = [TERRAFORM, *values.declarations, resource, output("cluster", address)]
        inside = {f"db/{name}": text for name, text in values.files.items()}
        values.declarations = [block('module "db"', 'source = "./db"')]
        readers = _readers(cluster, values, f"module.db.cluster{key}")
        root = file_of([*values.declarations, *readers])
        return {**inside, "db/main.tf": file_of(child), "main.tf": root}
    readers = _readers(cluster, values, address + key)
    files = {
        **values.files,
        "main.tf": file_of([TERRAFORM, resource]),
        "outputs.tf": file_of(readers),
        "variables.tf": file_of(values.declarations),
    }
    return files | ({"vars/given.tfvars": file_of(values.overrides)} if values.overrides else {})


def _readers(cluster, values, instance):
    reads = COMMON_READS + (LEGACY_READS if cluster.is_legacy else [])
    if not cluster.is_legacy and not cluster.is_tenant:
        last = str(len(cluster.zones) - 1)
        reads += [read.replace("#", last) for read in _ZONE_READS] * 2
    reads += ["{}.disk_size_gb"] * cluster.has_disk
    reads += ["{}.advanced_configuration[0].oplog_size_mb"] * cluster.has_options
    reads += ["{{ for tag in {}.tags : tag.key => tag.value }}"] * cluster.has_tags
    routes = [
        lambda: instance,
        lambda: instance,
        lambda: values.local(instance),
        lambda: values.local(f"{{ main = {instance} }}") + ".main",
        lambda: values.local(f"[for each in [{instance}] : each]") + "[0]",
    ]
    chosen = enumerate(values.random.sample(reads, 4))
    return [output(f"o{n}", read.format(values.random.choice(routes)())) for n, read in chosen]


def _lifecycle(cluster, values):
    paths = ["disk_size_gb"] * cluster.has_disk + ["tags"] * cluster.has_tags
    paths += ["advanced_configuration[0].oplog_size_mb"] * cluster.has_options
    if cluster.is_legacy:
        paths.append("provider_instance_size_name")
    else:
        zone = values.random.randrange(len(cluster.zones))
        paths.append(
            f"replication_specs[{zone}].region_configs[0].electable_specs[0].instance_size"
        )
    chosen = [path for path in paths if values.chance(0.4)]
    return block("lifecycle", f"ignore_changes = [{', '.join(chosen)}]") if chosen else ""


def output(name, value):
    return block(f'output "{name}"', f"value = {value}")


def file_of(items):
    return "\n\n".join(items) + "\n"
