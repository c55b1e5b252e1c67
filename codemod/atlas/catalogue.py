"""Finds the rules, and the conversion that they give each resource and data source."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module

from msgspec.structs import replace

from ..options import Options
from ..terraform.config.declarations import Declaration
from ..terraform.readers.rewrite.draft import Conversion
from . import rules
from .context import PROVIDER, Context
from .rule import Rule

_CLUSTER, _ADVANCED = "mongodbatlas_cluster", "mongodbatlas_advanced_cluster"

# Loading a rule costs more than running it, so these are loaded only for code that holds one of
# their words. A rule that is not listed is always loaded.
LOADED_FOR: Mapping[str, tuple[str, ...]] = {
    "access-list-timeouts": ("_ip_access_list",),
    "advanced-cluster": (_CLUSTER,),
    "attribute-syntax": (_ADVANCED,),
    "backup-policy": ("_snapshot_backup_policy",),
    "backup-schedule": ("_cloud_backup_schedule",),
    "cluster-data-sources": (f"data.{_CLUSTER}",),
    "database-user": ("_database_user",),
    "dead-keys": (_ADVANCED,),
    "effective-fields": (_ADVANCED,),
    "global-cluster-config": ("_global_cluster_config",),
    "ignore-changes": (_ADVANCED,),
    "ip-whitelist": ("_ip_whitelist",),
    "maintenance-window": ("_maintenance_window",),
    "missing-moves": (_ADVANCED, "_flex_cluster"),
    "num-shards": (_ADVANCED,),
    "private-endpoints": ("mongodbatlas_private_endpoint", "_endpoint_service_adl"),
    "project-api-key": ("_project_api_key",),
    "project-key-assignments": ("api_key",),
    "serverless": ("_serverless_instance",),
    "settings-blocks": ("_encryption_at_rest", "_alert_configuration", "_cloud_provider_access"),
    "shared-tier": ("_shared_tier_",),
    "snapshot-data-sources": ("_cloud_provider_snapshot",),
    "stale-reads": (_ADVANCED,),
    "teams": ("mongodbatlas_teams",),
}
_WORDS = {word for words in LOADED_FOR.values() for word in words}


@cache
def rule_names() -> list[str]:
    files = (name for name in os.listdir(rules.__path__[0]) if name.endswith(".py"))
    return sorted(name[:-3].replace("_", "-") for name in files if not name.startswith("_"))


@cache
def _load(name: str) -> Rule:
    module = import_module(f".{name.replace('-', '_')}", rules.__name__)
    summary, _, description = (module.__doc__ or "").strip().partition("\n\n")
    rule: Rule = module.RULE
    return replace(rule, name=name, summary=summary, description=description)


def _in_order(names: Iterable[str]) -> list[Rule]:
    return sorted(map(_load, names), key=lambda rule: rule.order)


def all_rules() -> list[Rule]:
    return _in_order(rule_names())


def rules_for(context: Context) -> list[Rule]:
    """Those that the target and the code call for, even if the options then skip them."""
    if context.outer and context.outer.modules == context.modules:
        return context.outer.once(rules_for)
    texts = {file.document.text for module in context.modules for file in module.source.files}
    data_sources = (each.address for module in context.modules for each in module.all("data"))
    text = "\n".join([*texts, *data_sources])
    held = {word for word in _WORDS if word in text}
    names = (n for n in rule_names() if n not in LOADED_FOR or not held.isdisjoint(LOADED_FOR[n]))
    return [rule for rule in _in_order(names) if rule.applies(context.options)]


def with_defaults(select: tuple[str, ...]) -> tuple[str, ...]:
    """The names that a selection stands for."""
    if not all(rule.joins_defaults for rule in all_rules() if rule.name in select):
        return select
    return (*(rule.name for rule in all_rules() if not rule.opt_in), *select)


def running_rules(options: Options) -> list[Rule]:
    return [rule for rule in all_rules() if rule.applies(options) and options.runs(rule.name)]


def successors() -> dict[str, str]:
    """The new type of each old one whose resources are forgotten and imported again."""
    return {each.old: each.new for rule in all_rules() for each in rule.renamed_types}


def find_conversions(context: Context) -> Iterator[tuple[Rule, Conversion]]:
    """Those of skipped rules too, since what stays as it is may hold back the rest."""
    applying = context.once(rules_for)
    own = (module for module in context.modules if not module.source.is_remote)
    declarations = (each for module in own for each in module.all("resource", "data"))
    atlas = (each for each in declarations if each.type.startswith(PROVIDER))
    found = [pair for each in atlas if (pair := _convert(each, applying, context))]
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
    from ..terraform.readers.rewrite.verb_conversion import VerbConversion

    return verbs[0][0], VerbConversion(declaration, [verb for _, verb in verbs], context.free_name)
