"""What Atlas holds for a region, so that nothing is written that it would report differently."""

from dataclasses import replace

from ...hcl import code
from ...terraform.blocks.members import Field, Member, Nested, dropped, with_term
from ...terraform.values.terms import Term, Test, all_of, is_on, literal, null_for, only_if

_SHARED_SIZES = ("M0", "M2", "M5")
_PROVIDERS = {"disk_iops": ("AWS", "AZURE"), "ebs_volume_type": ("AWS",)}


class Cloud:
    """Where a region runs. A tenant or Flex cluster has a size and nothing else to set."""

    def __init__(
        self, provider: Term, backing: Term | None, size: Term | None, tiers: tuple[str, ...]
    ) -> None:
        self._provider = provider
        self.is_shared: Test = False
        self.is_dedicated: Test = True
        possible = [tier for tier in tiers if provider.known.could_be(tier)]
        fixed_size = size.known.string if size else None
        if provider.known.string in tiers or (possible and fixed_size in _SHARED_SIZES):
            self.is_shared, self.is_dedicated = True, False
        elif possible and backing and not fixed_size:  # A shared tier needs a backing provider.
            tests = [code.binary(provider.code, "==", code.string(tier)) for tier in possible]
            self.is_shared = tests[0] if len(tests) == 1 else _is_among(provider, possible)
            self.is_dedicated = code.negation(self.is_shared)
            if len(tests) == 1:
                self.is_dedicated = code.binary(provider.code, "!=", code.string(possible[0]))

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
        if known.string:
            return literal(None)
        if len(providers) == 1:
            return only_if(code.binary(self._provider.code, "==", code.string(providers[0])), term)
        return only_if(_is_among(self._provider, list(providers)), term)

    def dedicated_block(self, block: Nested) -> Member:
        test = all_of(self.is_dedicated, block.condition or True)
        if isinstance(test, bool):
            return block if test else dropped(block)
        return replace(block, condition=test)


def null_if_unset(disk_setting: str, term: Term) -> Term:
    return null_for("" if disk_setting == "ebs_volume_type" else 0, term)


def without_idle_limits(scaling: Nested) -> Nested:
    """Atlas keeps no size limit for a direction in which the cluster does not scale."""
    up = is_on(scaling.term("compute_enabled"))
    tests = {
        "compute_max_instance_size": up,
        "compute_min_instance_size": all_of(up, is_on(scaling.term("compute_scale_down_enabled"))),
    }

    def limit(member: Member) -> Member:
        if not isinstance(member, Field) or member.name not in tests:
            return member
        return with_term(member, only_if(tests[member.name], null_for("", member.term)))

    return scaling.changed(limit)


def _is_among(term: Term, names: list[str]) -> code.Code:
    return code.call("contains", code.tuple_of(*map(code.string, names)), term.code)
