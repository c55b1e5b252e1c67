"""Modules in which clusters meet each other and other values on the way to their readers."""

from random import Random

from .clusters import body, random_cluster
from .modules import COMMON_READS, LEGACY_READS, TERRAFORM, file_of, output
from .text import block, hcl
from .values import Values

# Something else that answers to the same reads as a cluster.
_OUTSIDER = {
    "name": "outside",
    "srv_address": "mongodb+srv://outside",
    "mongo_uri": "mongodb://outside",
    "mongo_uri_with_options": "mongodb://outside/?ssl=true",
    "provider_name": "GCP",
    "provider_instance_size_name": "M200",
    "connection_strings": [{"standard": "plain", "standard_srv": "srv", "private_endpoint": []}],
    "replication_specs": [{"num_shards": 9, "regions_config": [{"region_name": "MOON"}]}],
}
_STRINGS = "list(object({ standard = string, standard_srv = string }))"
_OPTIONAL = 'srv_address = optional(string, "none")'
_TYPE = f"object({{ name = string, connection_strings = {_STRINGS}, {_OPTIONAL} }})"
_TYPED_READS = ["{}.name", "{}.connection_strings[0].standard_srv", "{}.srv_address"]
_FALLBACKS = ['try({}.srv_address, "none")', 'lookup({}, "provider_name", "none")', "{}.name"]


def random_mixture(seed):
    """The text of each file, by its path."""
    return _Mixture(Random(seed)).files()


class _Mixture:
    def __init__(self, random):
        self._random, self._values = random, Values(random)
        self._files, self._overrides = {}, []
        self._instances, self._lists, self._maps = [], [], []
        self._is_all_legacy = True

    def files(self):
        clusters = [self._cluster(name) for name in "abc"[: self._random.randint(1, 3)]]
        readers = [output(f"o{n}", self._reader()) for n in range(4)]
        files = {
            "main.tf": file_of([TERRAFORM, *clusters]),
            "outputs.tf": file_of(readers),
            "values.tf": file_of(self._values.declarations or [""]),
            "override.tf": file_of(self._overrides) if self._overrides else "",
            "vars/given.tfvars": file_of(self._values.overrides) if self._values.overrides else "",
        }
        return (
            self._files | self._values.files | {name: text for name, text in files.items() if text}
        )

    def _cluster(self, name):
        in_module = self._values.chance(0.35)
        values = Values(self._random) if in_module else self._values
        cluster = random_cluster(values)
        self._is_all_legacy &= cluster.is_legacy
        repetition, suffix, key, collections = self._random.choice(
            [
                ("", "", "", None),
                ("count = 2", "-${count.index}", "[1]", self._lists),
                ('for_each = toset(["x", "y"])', "-${each.key}", '["y"]', self._maps),
            ]
        )
        identity = ['project_id = "65f0c0ffee0000000000beef"', f'name = "{name}{suffix}"']
        text = block(
            f'resource "{cluster.type}" "{name}"', repetition, *identity, *body(cluster, values)
        )
        address = f"{cluster.type}.{name}"
        if in_module:
            child = [TERRAFORM, *values.declarations, text, output("cluster", address)]
            self._files[f"{name}/main.tf"] = file_of(child)
            self._files |= {f"{name}/{path}": data for path, data in values.files.items()}
            text = block(f'module "{name}"', f'source = "./{name}"', *values.overrides)
            address = f"module.{name}.cluster"
        self._instances.append(address + key)
        if collections is not None:
            collections.append(address)
        return text

    def _reader(self):
        reads = COMMON_READS + _FALLBACKS * 2 + (LEGACY_READS * 2 if self._is_all_legacy else [])
        read, depth = self._random.choice(reads), self._random.randint(1, 3)
        return self._choose(
            lambda: read.format(self._one(depth)),
            lambda: read.format(self._one(depth)),
            lambda: f"[for db in {self._list(depth)} : {read.format('db')}]",
            lambda: f"{{ for key, db in {self._map(depth)} : key => {read.format('db')} }}",
            lambda: f"{self._list(depth)}[*].connection_strings[0].standard",
            lambda: self._through_module("any", read, depth),
            lambda: self._through_module(_TYPE, self._random.choice(_TYPED_READS), depth),
            lambda: self._through_template(read, depth),
            lambda: self._through_resource(read, depth),
        )

    def _choose(self, *forms):
        return self._random.choice(forms)()

    def _index(self):
        return self._values.variable(self._random.randrange(2))

    def _one(self, depth):
        """An expression for a cluster, or for something like one."""
        if depth <= 0 and self._values.chance(0.25):
            return self._choose(
                lambda: self._values.variable(_OUTSIDER),
                lambda: self._values.local(hcl(_OUTSIDER)),
            )
        if depth <= 0:
            return self._random.choice(self._instances)
        depth -= 1
        return self._choose(
            lambda: self._one(depth),
            lambda: self._values.local(self._one(depth)),
            lambda: self._overridden(self._one(depth), self._one(depth)),
            lambda: f"{self._list(depth)}[{self._index()}]",
            lambda: f"element({self._list(depth)}, {self._index()})",
            lambda: f'lookup({self._map(depth)}, "y", {self._one(depth)})',
            lambda: f"{self._map(depth)}[{self._values.variable('x')}]",
            lambda: f"try({self._list(depth)}[{self._random.choice([0, 99])}], {self._one(depth)})",
            lambda: f'merge({self._one(depth)}, {{ team = "data" }})',
            lambda: f"merge({hcl(_OUTSIDER)}, {self._one(depth)})",
            lambda: f"({self._values.variable(True)} ? {self._one(depth)} : null)",
            lambda: f"one([{self._one(depth)}])",
        )

    def _list(self, depth):
        """For at least two of them."""
        if depth <= 0 and self._lists and self._values.chance(0.5):
            return self._random.choice(self._lists)
        if depth <= 0:
            return f"[{self._one(0)}, {self._one(0)}]"
        depth -= 1
        return self._choose(
            lambda: f"[{self._one(depth)}, {self._one(depth)}]",
            lambda: self._values.local(self._list(depth)),
            lambda: f"concat({self._list(depth)}, {self._list(depth)})",
            lambda: f"flatten([{self._list(depth)}, {self._one(depth)}])",
            lambda: f"values({self._map(depth)})",
            lambda: f"reverse({self._list(depth)})",
            lambda: f'[for each in {self._list(depth)} : each if each.name != ""]',
            lambda: f"[for pair in [for db in {self._list(depth)} : [1, db]] : pair[1]]",
        )

    def _map(self, depth):
        """With the keys x and y, and perhaps more."""
        if depth <= 0 and self._maps and self._values.chance(0.5):
            return self._random.choice(self._maps)
        if depth <= 0:
            return f"({{ x = {self._one(0)}, y = {self._one(0)} }})"
        depth -= 1
        return self._choose(
            lambda: f"({{ x = {self._one(depth)}, y = {self._one(depth)} }})",
            lambda: self._values.local(self._map(depth)),
            lambda: f"merge({self._map(depth)}, {{ x = {self._one(depth)} }})",
            lambda: f"merge({{ z = {self._one(depth)} }}, {self._map(depth)})",
            lambda: f'zipmap(["x", "y"], slice({self._list(depth)}, 0, 2))',
            lambda: f"({{ for key, each in {self._map(depth)} : key => each }})",
        )

    def _overridden(self, first, second):
        local = self._values.local(first)
        self._overrides.append(block("locals", f"{local.removeprefix('local.')} = {second}"))
        return local

    def _fresh(self, word):
        self._values.declarations.append("")
        return f"{word}{len(self._values.declarations)}"

    def _through_module(self, declared, read, depth):
        name = self._fresh("app")
        variable = block('variable "db"', f"type = {declared}")
        self._files[f"{name}/main.tf"] = file_of([variable, output("read", read.format("var.db"))])
        calls = [f"{name}_{n}" for n in range(self._random.randint(1, 2))]
        for each in calls:
            given = f"db = {self._one(depth - 1)}"
            call = block(f'module "{each}"', f'source = "./{name}"', given)
            self._values.declarations.append(call)
        return "[" + ", ".join(f"module.{each}.read" for each in calls) + "]"

    def _through_template(self, read, depth):
        name = self._fresh("template") + ".tftpl"
        self._files[name] = "read: ${jsonencode(" + read.format("db") + ")}\n"
        return f'templatefile("${{path.module}}/{name}", {{ db = {self._one(depth - 1)} }})'

    def _through_resource(self, read, depth):
        name = self._fresh("user")
        arguments = [f"for_each = {self._map(depth - 1)}", f"input = {read.format('each.value')}"]
        self._values.declarations.append(block(f'resource "terraform_data" "{name}"', *arguments))
        return f"keys(terraform_data.{name})"
