"""Spells a value in the many ways in which a module can come by one."""

from . import routes
from .text import block, hcl, type_of


class Values:
    def __init__(self, random):
        self.random = random
        self.declarations = []
        self.overrides = []  # Lines of a tfvars file.
        self.files = {}  # What the module reads or calls, by its path from there.
        self._comments = 0

    def chance(self, probability):
        return self.random.random() < probability

    def variable(self, value, constraint=None, decoy=None):
        """With a decoy, the default is not the value that the module is given."""
        name = f"v{len(self.declarations)}"
        default = hcl(value if decoy is None else decoy)
        if decoy is not None:
            self.overrides.append(f"{name} = {hcl(value)}")
        typed = f"type = {constraint}" if constraint else ""
        self.declarations.append(block(f'variable "{name}"', typed, f"default = {default}"))
        return f"var.{name}"

    def local(self, expression):
        name = f"l{len(self.declarations)}"
        self.declarations.append(block("locals", f"{name} = {expression}"))
        return f"local.{name}"

    def file(self, name, text):
        """Gives its path, as the contents of a string."""
        path = f"data{len(self.files)}/{name}"
        self.files[path] = text
        return "${path.module}/" + path

    def roundabout(self, value):
        is_text = type(value) in (str, int)
        return self.random.choice(routes.FOR_ANY_VALUE + routes.FOR_TEXT * is_text)(self, value)

    def spell(self, value, decoy=None):
        form = self.random.choice("LLLLLVVOSCTR")
        if form == "R":
            return self.roundabout(value)
        constraint = type_of(value) if value is not None and self.chance(0.7) else None
        if form == "V":
            return self.variable(value, constraint, decoy)
        if form == "O":
            return self.local(hcl(value))
        if form == "S" and type(value) is int:
            return self.random.choice([f'"{value}"', self.variable(str(value), "string")])
        if form == "C":
            return f"{self.variable(True, 'bool')} ? {hcl(value)} : {hcl(decoy or value)}"
        if form == "T" and value is not None:
            return '"${' + self.variable(value, constraint) + '}"'
        return hcl(value)

    def argument(self, name, expression):
        self._comments += 1
        above = f"# above {self._comments}\n" if self.chance(0.07) else ""
        beside = f" # beside {self._comments}" if self.chance(0.07) else ""
        return f"{above}{name} = {expression}{beside}"

    def arguments(self, values):
        return [self.argument(name, self.spell(value)) for name, value in values.items()]

    def awkward(self, name, value):
        """An argument whose value needs a guard, which the rewrite first has to see."""
        return self.argument(name, (self.roundabout if self.chance(0.7) else self.spell)(value))

    def blocks(self, label, records, content, *, ordered=True):
        """Blocks for these records. `content` is given a function that reads one's attributes."""
        cut = self.random.choice([0, 0, len(records), len(records), len(records) // 2])
        static = [block(label, *content(_Record(self, each))) for each in records[:cut]]
        if cut == len(records):
            return static
        if cut == len(records) - 1 and self.chance(0.4):
            return [*static, self.optional_block(label, *content(_Record(self, records[-1])))]
        iterator = self.random.choice([label, label, "item", "shard", "region"])
        collection = self._collection(records[cut:], ordered)
        reader = _Element(self, f"{iterator}.value", records[cut:])
        chosen = "" if iterator == label else f"iterator = {iterator}"
        body = block("content", *content(reader))
        return [*static, block(f'dynamic "{label}"', f"for_each = {collection}", chosen, body)]

    def optional_block(self, label, *items):
        """A block that is there, perhaps behind a switch."""
        if self.chance(0.6):
            return block(label, *items)
        switch = self.variable(True, "bool")
        toggles = [f"{switch} ? [1] : []", f"!{switch} ? [] : [true]", f"range({switch} ? 1 : 0)"]
        for_each = f"for_each = {self.random.choice(toggles)}"
        return block(f'dynamic "{label}"', for_each, block("content", *items))

    def _collection(self, records, ordered):
        element = type_of(*records)
        by_key = {f"k{position}": each for position, each in enumerate(records)}
        forms = [
            lambda: self.variable(records, f"list({element})"),
            lambda: self.variable(by_key, f"map({element})"),
            lambda: self.variable(records),
            lambda: self.local(hcl(records)),
            lambda: self.roundabout(records),
            lambda: f"[for x in {self.variable(records, f'list({element})')} : x if x != null]",
        ]
        sets = [] if ordered else [lambda: self.variable(records, f"set({element})")]
        return self.random.choice(forms + sets)()


class _Record:
    """Reads a record that is written out."""

    def __init__(self, values, record):
        self._values, self._record = values, record

    def argument(self, name):
        if self._record[name] is None and self._values.chance(0.6):
            return ""
        return self._values.argument(name, self._values.spell(self._record[name]))

    def blocks(self, label, name, content, **order):
        return self._values.blocks(label, self._record[name], content, **order)

    def block_if(self, name, label, *items):
        return block(label, *items) if self._record[name] else ""

    def read(self, name):
        return self._values.spell(self._record[name])


class _Element:
    """Reads the element of a dynamic block."""

    def __init__(self, values, element, records):
        self._values, self._element, self._records = values, element, records

    def argument(self, name):
        return self._values.argument(name, self.read(name))

    def blocks(self, label, name, content, **_):
        inner = [each for record in self._records for each in record[name]]
        body = block("content", *content(_Element(self._values, f"{label}.value", inner)))
        return [block(f'dynamic "{label}"', f"for_each = {self.read(name)}", body)]

    def block_if(self, name, label, *items):
        for_each = f"for_each = coalesce({self.read(name)}, 0) > 0 ? [1] : []"
        return block(f'dynamic "{label}"', for_each, block("content", *items))

    def read(self, name):
        forms = ["{}.{}", "{}.{}", "{}.{}", '{}["{}"]', 'lookup({}, "{}", null)']
        return self._values.random.choice(forms).format(self._element, name)
