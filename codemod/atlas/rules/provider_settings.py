"""Warn of provider settings that 2.1 and later ignore.

Provider 1.x mixed its block with the environment. From 2.1 on, the one place that holds the keys
supplies every setting, so a government or private URL beside no keys is ignored. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/provider-configuration.md
"""

from collections.abc import Iterator

from ...findings import Finding, Kind, Severity
from ...terraform.config.declarations import Declarations, Definition
from ...terraform.config.scope import Scope, field_name
from ...terraform.config.versions import provider_blocks
from ...terraform.values.known import Known
from ..context import PROVIDER, Context
from ..pipelines import Setting, settings_for
from ..rule import Rule

SETTING_IGNORED = Kind(
    "provider-setting-ignored",
    Severity.WARNING,
    "Provider 2.1 and later take all their settings from the one place that holds the keys: AWS"
    " Secrets Manager, else the provider block, else the environment.",
    "Put the setting beside the keys before the first plan, which could otherwise go to another"
    " Atlas or fail.",
)
SWITCH_UNUSED = Kind(
    "preview-switch-unused",
    Severity.NOTE,
    "A pipeline turns on a preview of provider 1.x. Provider 2.x needs no such switch.",
    "Delete it once no root that the pipeline runs is on provider 1.x.",
)

_SWITCHES = ("MONGODB_ATLAS_PREVIEW_PROVIDER_V2_ADVANCED_CLUSTER", "MONGODB_ATLAS_ENABLE_PREVIEW")
_KEYS = ("public_key", "private_key")
_IN_ENVIRONMENT = {
    "base_url": "MONGODB_ATLAS_BASE_URL",
    "is_mongodbgov_cloud": "MONGODB_ATLAS_BASE_URL=https://cloud.mongodbgov.com",
    "realm_base_url": "MONGODB_REALM_BASE_URL",
}
_IN_BLOCK = {
    "MONGODB_ATLAS_BASE_URL": "base_url",
    "MCLI_OPS_MANAGER_URL": "base_url",
    "MONGODB_REALM_BASE_URL": "realm_base_url",
}
_OF_AWS = (
    "aws_access_key_id",
    "aws_secret_access_key",
    "aws_session_token",
    "region",
    "secret_name",
    "sts_endpoint",
)


def _ignored_settings(context: Context) -> Iterator[Finding]:
    for module in (each for each in context.modules if not each.source.is_remote):
        for setting in _in_pipelines(module, context) if module.source.entry else ():
            if setting.variable in _SWITCHES:
                message = f"provider 2.x does not read {setting.variable}"
                yield SWITCH_UNUSED.at(setting.location, message)
        # An override file adds to the block with the same alias.
        by_alias: dict[tuple[str, str], list[Definition]] = {}
        for found in provider_blocks(module, PROVIDER):
            alias = found.block.body.attribute("alias")
            spelled = found.file.document.source(alias.value) if alias else ""
            by_alias.setdefault((found.block.labels[0].value, spelled), []).append(found)
        for blocks in by_alias.values():
            yield from _in_provider(blocks, module, context)


def _in_provider(
    blocks: list[Definition], module: Declarations, context: Context
) -> Iterator[Finding]:
    values, places = {}, {}
    for found in blocks:
        for attribute in found.block.body.attributes():
            scope = Scope(module, found.file)
            values[attribute.name] = context.evaluator.known(attribute.value, scope)
            places[attribute.name] = found.file.locate(attribute)
    given = [name for name, known in values.items() if known.open or _set_values(known)]
    keys = [name for name in _KEYS if name in given]
    has_role = any(field_name(i) == "assume_role" for each in blocks for i in each.block.body.items)
    # A key that is shown to be empty was left for the environment to fill in.
    has_keys = bool(keys) and all(values[key].seen == _set_values(values[key]) for key in keys)
    for name in (name for name in given if name in _IN_ENVIRONMENT):
        if has_role:
            advice = "the keys come from AWS Secrets Manager: put the URL in the secret"
        elif not has_keys:
            advice = f"the keys come from the environment: set {_IN_ENVIRONMENT[name]} there"
        else:
            continue
        yield SETTING_IGNORED.at(places[name], f"{name} is ignored when {advice}")
    for setting in _in_pipelines(module, context):
        name = _IN_BLOCK.get(setting.variable or "", "")
        if name and name not in given and (has_keys or has_role):
            place = "AWS Secrets Manager" if has_role else "the provider block"
            message = f"{setting.variable} is ignored when {place} has the keys: set {name} there"
            yield SETTING_IGNORED.at(setting.location, message)
    if len(keys) == 1 and not has_role:
        message = f"{keys[0]} needs the other key in this block, as the environment's is ignored"
        yield SETTING_IGNORED.at(places[keys[0]], message)
    if not has_role and (of_aws := [name for name in given if name in _OF_AWS]):
        message = f"{of_aws[0]} is ignored unless this block also has assume_role"
        yield SETTING_IGNORED.at(places[of_aws[0]], message)
    if has_role and "secret_name" not in given:
        message = (
            "with assume_role here, the environment's SECRET_NAME and AWS settings are ignored"
        )
        yield SETTING_IGNORED.at(blocks[0].location, message)


def _in_pipelines(module: Declarations, context: Context) -> Iterator[Setting]:
    for root in module.source.run_by:
        yield from settings_for(root.folder, context.find_pipelines)


def _set_values(known: Known) -> frozenset[object]:
    return known.seen - {None, "", False, "false"}


RULE = Rule(order=950, advises=_ignored_settings)
