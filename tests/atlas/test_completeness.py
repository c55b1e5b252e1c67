"""Every change between the provider's schemas is rewritten or reported, however it is used."""

from collections import Counter
from pathlib import Path

import pytest

from tf_migrate import Options
from tf_migrate.atlas.catalogue import all_rules
from tf_migrate.atlas.migrate import migrate
from tf_migrate.atlas.provider_schema import RELEASES, TESTED_RELEASE, fields_of, rows
from tf_migrate.findings import Severity
from tf_migrate.hcl.syntax.parser import parse
from tf_migrate.terraform.config.module import Module, SourceFile

# No constraint shows the code to be old, so only what the schemas say can lead to a finding.
PREAMBLE = 'variable "x" {}\nprovider "mongodbatlas" { alias = "root" }\n'
JUMPS = [(old, target) for target in (1, 2) for old in RELEASES[:target]]
VERBS = [verb for rule in all_rules() for verb in rule.verbs]
ZONES = "replication_specs", "region_configs", "electable_specs", "instance_size"


def block(subject, old, *paths, leave_out=None, extra=""):
    """A declaration with all that the old release requires, and with these paths set."""
    keyword, _, type = subject.rpartition(".")
    if subject == "mongodbatlas_advanced_cluster":
        paths = (*paths, ZONES)
    if subject == "mongodbatlas_cluster":
        paths = (*paths, ("provider_region_name",))

    def body(prefix):
        for path, facts in old.items():
            is_wanted = any(each[: len(path)] == path for each in paths)
            if path[:-1] == prefix and path != leave_out and (facts.required or is_wanted):
                inside = "".join(body(path))
                yield f"{path[-1]} {{\n{inside}}}\n" if facts.as_block else f"{path[-1]} = var.x\n"

    labels = f'"{type}"' if keyword == "provider" else f'"{type}" "a"'
    text = f"{keyword or 'resource'} {labels} {{\n{''.join(body(()))}{extra}}}\n"
    if subject == "data.mongodbatlas_advanced_cluster" or subject.endswith("advanced_clusters"):
        # It looks the same in both versions, so it takes a constraint.
        text += 'terraform {\nrequired_providers {\nmongodbatlas = { version = "< 2" }\n}\n}\n'
    return text


def steps(old, path):
    """How the old release read a path, through the first element of each collection."""
    text = ""
    for length, name in enumerate(path, 1):
        shape = old[path[:length]].shape if length < len(path) else None
        text += f".{name}" + {"list": "[0]", "set": "[*]"}.get(shape, "")
    return text


def uses(subject, old, new):
    """For each change: a module, the same without the use, and the text that has to go or come."""
    plain = block(subject, old)

    def read(text):
        if not subject.startswith("provider."):
            yield f'{plain}output "o" {{ value = {subject}.a{text} }}\n', plain, f".a{text} }}"
            local = f"locals {{ it = {subject}.a }}\n"
            yield f'{plain}{local}output "o" {{ value = local.it{text} }}\n', plain, f"it{text} }}"

    def ignore(text):
        if "." not in subject and "*" not in text:
            listed = f"ignore_changes = [{text[1:]}]"
            yield block(subject, old, extra=f"lifecycle {{\n{listed}\n}}\n"), plain, listed

    if not new:
        yield plain, "", f'"{subject.rpartition(".")[2]}"'
        return
    for path, before in old.items():
        after, text = new.get(path), steps(old, path)
        parent = new.get(path[:-1])
        if path[:-1] and (parent is None or parent.shape == "map"):
            continue  # The change to the parent stands for it.
        is_accepted = after and (after.as_block if before.as_block else after.as_attribute)
        if before.settable and not is_accepted and (parent is None or parent.settable):
            setting = f"{path[-1]} {{" if before.as_block else f"\n{path[-1]} = var.x"
            others = block(subject, old, path[:-1], leave_out=path)
            yield block(subject, old, path), others, setting
        if after is None:
            yield from read(text)
            yield from ignore(text)
        elif before.shape == "list" and after.shape != "list":
            yield from read(f"{text}[0]")
            yield from ignore(f"{text}[0]")
        elif before.shape == "set" and after.shape == "map":
            yield from read(f"{text}[*].key")
        elif after.sensitive and not before.sensitive:
            yield from read(text)
    for path, after in new.items():
        is_inside_old = not path[:-1] or (path[:-1] in old and old[path[:-1]].as_block)
        if after.required and is_inside_old and not (path in old and old[path].required):
            yield block(subject, old, path[:-1]), "", f" {path[-1]} "


def run(text, target):
    file = SourceFile(Path("/m/main.tf"), parse(PREAMBLE + text))
    outcome = migrate([Module(Path("/m"), [file], is_root=True)], Options(target=target))
    said = Counter(f.message for f in outcome.findings if f.severity is not Severity.NOTE)
    return outcome.texts.get(file, text), said


@pytest.mark.parametrize("release, target", JUMPS)
def test_each_change_is_rewritten_or_reported(release, target):
    missed, count = [], 0
    for subject in rows():
        old, new = fields_of(subject, release), fields_of(subject, TESTED_RELEASE[target])
        for text, without, mark in uses(subject, old, new) if old else ():
            count += 1
            result, said = run(text, target)
            is_rewritten = (mark in text) != (mark in result)
            if not is_rewritten and not (said and said - run(without, target)[1]):
                missed.append(" ".join(text.split()))
    assert count > 100
    assert not missed, "\n".join(missed)


@pytest.mark.parametrize("target", [1, 2])
def test_what_the_target_accepts_is_not_reported(target):
    constraint = f'provider "mongodbatlas" {{ version = "~> {TESTED_RELEASE[target]}" }}\n'
    for subject in (each for each in rows() if not each.rstrip("s").endswith("_cluster")):
        is_retired = target == 2 and ("serverless" in subject or "shared_tier" in subject)
        if not is_retired and (fields := fields_of(subject, TESTED_RELEASE[target])):
            renamed = {verb.path for verb in VERBS if verb.type == subject and verb.gives}
            settable = [p for p, facts in fields.items() if facts.settable and p not in renamed]
            text = constraint + block(subject, fields, *settable)
            assert run(text, target) == (text, {}), subject


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)
def test_the_target_has_each_name_that_a_verb_writes(rule):
    prefixes = {verb.type: "data." * verb.type.startswith("data.") for verb in rule.verbs}
    retyped = {v.type: prefixes[v.type] + v.new_type for v in rule.verbs if v.new_type}
    for release in (TESTED_RELEASE[target] for target in rule.targets):
        for verb in rule.verbs:
            fields = fields_of(retyped.get(verb.type, verb.type), release)
            assert fields, f"provider_schema.json has no type for {verb.subject} in {release}"
            for name in filter(None, [verb.gives, *(verb.ignored_as or ())[:1]]):
                is_known = (*verb.path[:-1], name) in fields
                assert is_known, f"provider_schema.json has no {name} for {verb.type} in {release}"
