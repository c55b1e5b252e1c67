"""What Atlas holds for a region, so that nothing is written that it would report differently."""

from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.code import Code, Form
from ...terraform.blocks.locals import LONG_TEST, as_local
from ...terraform.blocks.members import (
    Field,
    Member,
    Nested,
    Origin,
    code_in,
    dropped,
    with_code,
    with_term,
)
from ...terraform.blocks.write_blocks import is_plain
from ...terraform.values.simplify import links, negated
from ...terraform.values.terms import (
    Term,
    Test,
    all_of,
    equals,
    is_on,
    null_for,
    only_if,
    opposite,
    unmarked,
)
from ...terraform.values.traits import is_boolean

_SHARED_SIZES = ("M0", "M2", "M5")
_PROVIDERS = {"disk_iops": ("AWS", "AZURE"), "ebs_volume_type": ("AWS",)}
_LONG_VALUE = 60  # One that is longer gets a name, if it is repeated.
_OFTEN = 6  # A test that is written so many times gets a name, however short it is.


class Cloud:
    """Where a region runs. A tenant or Flex cluster has a size and nothing else to set."""

    def __init__(
        self, provider: Term, backing: Term | None, size: Term | None, tiers: tuple[str, ...]
    ) -> None:
        self._provider = provider
        self.is_shared: Test = False
        possible = [tier for tier in tiers if provider.could_be(tier)]
        fixed_size = size.string if size else None
        if provider.string in tiers or (possible and fixed_size in _SHARED_SIZES):
            self.is_shared = True
        elif possible and backing and not fixed_size:  # A shared tier needs a backing provider.
            self.is_shared = _as_written(_is_among(provider, possible), backing)
        self.is_dedicated = opposite(self.is_shared)

    def once_dedicated(self) -> "Cloud":
        """For use inside something that a shared tier leaves out."""
        return Cloud(self._provider, None, None, ())

    def shared(self, term: Term) -> Term:
        return only_if(self.is_shared, term)

    def dedicated(self, term: Term) -> Term:
        return only_if(self.is_dedicated, term)

    def disk_setting(self, name: str, term: Term, providers: tuple[str, ...] | None = None) -> Term:
        """Null for "unset", and wherever the provider used to leave the setting out."""
        term = null_if_unset(name, term)
        providers = providers or _PROVIDERS.get(name)
        known = self._provider.known
        if not providers or (not known.open and set(known.strings) <= set(providers)):
            return self.dedicated(term)
        return only_if(
            _is_among(self._provider, list(filter(self._provider.could_be, providers))), term
        )

    def dedicated_block(self, block: Nested) -> Member:
        test = all_of(self.is_dedicated, block.condition or True)
        if isinstance(test, bool):
            return block if test else dropped(block)

        def decided(member: Member) -> Member:
            """The block is there only while the test holds."""
            if not isinstance(member, Field) or member.term.code.comments:
                return member
            is_implied = member.term.code in links("&&", test) and is_boolean(member.term.code)
            return with_term(member, replace(member.term, code=code.TRUE)) if is_implied else member

        return replace(block.changed(decided), condition=test)

    def with_named_test(self, block: Nested, origin: Origin) -> Nested:
        """The test for a shared tier gets a local if it is frequent, or long and repeated.

        `origin` is where the provider is set.
        """
        test = self.is_dedicated
        if not isinstance(test, Code) or is_plain(test) or is_plain(negated(test)):
            return block
        nodes = [node for each in code_in(block.members) for node in each.walk()]
        uses = nodes.count(test)
        is_often = uses + sum(node == self.is_shared for node in nodes) >= _OFTEN
        is_wanted = is_often or (uses > 1 and len(test.text) > LONG_TEST)
        named = as_local(test, origin, "is_dedicated") if is_wanted else None
        if named is None:
            return block

        def with_name(node: Code) -> Code | None:
            match node:
                case Code(Form.CONDITIONAL, _, [when, then, otherwise]) if when == self.is_shared:
                    is_bare = not (node.is_multiline or node.comments)
                    return code.conditional(named, otherwise, then) if is_bare else None
            return named if node == test and not node.comments else None

        return with_code(block, lambda each: each.rewritten(with_name))


def written_once(field: Field) -> Field:
    """For a value that goes into several specs: a long one gets a local."""
    value = field.term.code
    if len(value.text) <= _LONG_VALUE or is_plain(value):
        return field
    named = as_local(value, field.origin, field.name, only_if_repeated=True)
    return replace(field, term=Term(named, field.term.known)) if named else field


def null_if_unset(disk_setting: str, term: Term) -> Term:
    return null_for("" if disk_setting == "ebs_volume_type" else 0, term)


def without_idle_limits(scaling: Nested) -> Nested:
    """Atlas keeps no size limit for a direction in which the cluster does not scale."""
    up, down = scaling.term("compute_enabled"), scaling.term("compute_scale_down_enabled")
    tests = {
        "compute_max_instance_size": is_on(up),
        "compute_min_instance_size": all_of(is_on(up), is_on(down), among=(up, down)),
    }

    def limit(member: Member) -> Member:
        if not isinstance(member, Field) or member.name not in tests:
            return member
        return with_term(member, only_if(tests[member.name], null_for("", member.term)))

    return scaling.changed(limit)


def _is_among(term: Term, names: list[str]) -> Test:
    if len(names) < 2:
        return any(names) and equals(term, names[0])
    return unmarked(code.call("contains", code.tuple_of(*map(code.string, names)), term.code), term)


def _as_written(is_shared: Test, backing: Term) -> Test:
    """The author's own test, where a backing provider is given exactly for a shared tier."""
    guard = backing.guard
    if not guard or backing.known.sensitive or not isinstance(is_shared, Code):
        return is_shared
    cases = links("||", is_shared)
    return guard.test if guard.test in cases or guard.definition == is_shared else is_shared
