"""Finds the rules, and the conversion that they give each resource and data source."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from ..options import Options
from ..terraform.config.declarations import Declaration
from ..terraform.readers.rewrite.draft import Conversion
from ..terraform.readers.rewrite.verb_conversion import VerbConversion
from . import rules
from .context import Context
from .rule import Rule


def _load(name: str) -> Rule:
    module = import_module(f".{name}", rules.__name__)
    summary, _, description = (module.__doc__ or "").strip().partition("\n\n")
    rule: Rule = module.RULE
    return replace(rule, name=name.replace("_", "-"), summary=summary, description=description)


RULES = sorted((_load(each.name) for each in iter_modules(rules.__path__)), key=lambda r: r.order)


def with_defaults(select: tuple[str, ...]) -> tuple[str, ...]:
    """The names that a selection stands for."""
    if not all(rule.joins_defaults for rule in RULES if rule.name in select):
        return select
    return (*(rule.name for rule in RULES if not rule.opt_in), *select)


def running_rules(options: Options) -> list[Rule]:
    return [rule for rule in RULES if rule.applies(options) and options.runs(rule.name)]


def successors() -> dict[str, str]:
    """The new type of each old one whose resources are forgotten and imported again."""
    return {each.old: each.new for rule in RULES for each in rule.renamed_types}


def find_conversions(context: Context) -> Iterator[tuple[Rule, Conversion]]:
    """Those of skipped rules too, since what stays as it is may hold back the rest."""
    applying = [rule for rule in RULES if rule.applies(context.options)]
    own = (module for module in context.modules if not module.source.is_remote)
    declarations = (each for module in own for each in module.all("resource", "data"))
    found = [pair for each in declarations if (pair := _convert(each, applying, context))]
    found += [(rule, each) for rule in applying if rule.finds for each in rule.finds(context)]
    renamed = ((rule, each) for rule in applying for each in rule.renamed_types)
    found += [(rule, pending) for rule, each in renamed for pending in each.unfinished(context)]
    for rule, conversion in found:
        conversion.rule = rule.name
        yield rule, conversion


def _convert(
    declaration: Declaration, applying: list[Rule], context: Context
) -> tuple[Rule, Conversion] | None:
    subject = declaration.address.removesuffix(f".{declaration.name}")
    for rule in applying:
        for renamed in (each for each in rule.renamed_types if each.old == subject):
            return rule, renamed.convert(declaration, context)
        convert = rule.conversions.get(subject)
        if convert and (conversion := convert(declaration, context)):
            return rule, conversion
    verbs = [(rule, verb) for rule in applying for verb in rule.verbs if verb.type == subject]
    verbs = [(rule, verb) for rule, verb in verbs if context.options.runs(rule.name)] or verbs
    if not verbs:
        return None
    return verbs[0][0], VerbConversion(declaration, [verb for _, verb in verbs], context.free_name)
