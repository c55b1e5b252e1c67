"""The evaluator gives the value, type and errors that `terraform console` gives."""

import json
import os
import re
import subprocess
from base64 import b64decode
from decimal import Decimal
from random import Random

import pytest

from tf_migrate.terraform.values.exact.types import UNDECIDED

from .evaluating import evaluate
from .expressions import random_expression

pytestmark = pytest.mark.needs(program="terraform")

SEED = int(os.environ.get("TF_MIGRATE_SEED", "1"))
YAML_SCALARS = (
    "y|No|oN|~||010|08|0o10|0x1F|0b11|1_0.5|1e3|1.|.5|+1|1:30|7.0|'7.0'|1.2.3|2024-1-1"
    "|2024-13-01|2024-01-01T10:00:00Z|!!str 1|{1.50: a, y: b}|{~: a}|{a: 1, a: 2}|=|[&x {a: 1}, *x]"
    "|{<<: {a: 1, b: 1}, a: 2}|{a: 2, <<: {a: 1}}|{<<: [{a: 1}]}|*x|>-\\n  a\\n  b|1\\n---\\nk: 2"
)
CHOSEN = [
    *(f'yamldecode("k: {scalar}")' for scalar in YAML_SCALARS.split("|")),
    'yamldecode("")',
    'yamldecode("\\ufeffa: 1\\r\\nb: 2")',
    "0.1 + 0.2 == 0.3",
    "1 / 3 * 3",
    "range(1025)",
    'true ? 1 : "a${null}"',
    "true ? [1] : [upper(null)]",
    'toset([{ a = "b" }, { a = "a b" }, { a = "a" }, { a = null }])',
    "<<-A\n    a\n\n      ${1}\n   b\n    A\n",
    "<<-A\n    a\n${1}\n    A\n",
    "<<-A\n  %{ for x in [1, 2] ~}\n    - ${x}\n  %{ endfor ~}\n  z\n  A\n",
    "<<-A\n    a\n    %{~ if true }b%{ endif }\n    c\n  A\n",
    'file("data/a.yaml")',
    'file("missing")',
    'fileexists("missing")',
    'fileexists("data")',
    'fileset("data", "*.yaml")',
    'fileset(".", "data/**/*.{yaml,json}")',
    'fileset("data", "**")',
    'fileset("missing", "*")',
    'templatefile("data/t.tftpl", { names = ["a", "b"] })',
    'templatefile("data/t.tftpl", {})',
]
SENSITIVE = [
    "[sensitive(1), 2][1]",
    "sensitive([1, 2])[1]",
    "length([sensitive(1)])",
    "merge({ a = sensitive(1) }, { b = 2 }).b",
    'lookup({ a = sensitive(1), b = 2 }, "b", 3)',
    "concat([sensitive(1)], [2])[1]",
    "[for x in sensitive([1]) : 2]",
    "[for x in [1] : x if sensitive(true)]",
    '"a${sensitive(1)}"',
    'join("", [sensitive("a")])',
    "keys({ a = sensitive(1) })",
    "toset([sensitive(1)])",
    "try(sensitive(1), 2)",
    "nonsensitive(sensitive(1)) + 1",
    "coalesce(1, sensitive(2))",
]


def console(folder, expression):
    done = subprocess.run(
        ["terraform", "console"], input=expression, cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout


def spelled(type):
    inside = [spelled(part) for part in type.parts]
    if type.kind == "object":
        return "object({" + "".join(map("{}:{},".format, type.names, inside)) + "})"
    if type.kind == "tuple":
        return "tuple([" + "".join(f"{part}," for part in inside) + "])"
    return f"{type.kind}({inside[0]})" if inside else type.kind.replace("any", "dynamic")


def squeezed(type):
    return re.sub(r'\\n|[\s,"\\]', "", type)


def differences(folder, expressions):
    """Those on which the two disagree, and how many the evaluator left unknown."""
    rows = "".join(f"e{n:04} = try([{text}], [])\n" for n, text in enumerate(expressions))
    (folder / "main.tf").write_text(f"locals {{\nall = {{\n{rows}}}\n}}\n")
    lines = console(folder, "[for v in local.all : base64encode(jsonencode(v))]").split("\n")[1:-2]
    types = re.split(r"\n    e\d{4}: ", console(folder, "type(local.all)").rstrip("})\n"))[1:]
    found, unknown = [], 0
    for expression, line, type in zip(expressions, lines, types, strict=True):
        result = evaluate(f"try([{expression}], [])", folder)
        if (
            not result.is_wholly_known
            or repr(UNDECIDED) in repr(result.type)
            or "known after apply" in line
        ):
            unknown += 1
            continue
        ours = result.plain(), squeezed(spelled(result.type))
        theirs = json.loads(b64decode(line), parse_float=Decimal), squeezed(type)
        if ours != theirs:
            found.append((expression, ours, theirs))
    return found, unknown


def test_random_expressions(tmp_path):
    random = Random(SEED)
    expressions = [random_expression(random, depth=random.randint(1, 3)) for _ in range(1500)]
    found, unknown = differences(tmp_path, expressions)
    assert not found, "\n".join(map(str, sorted(found, key=lambda each: len(each[0]))[:25]))
    assert unknown < 60


def test_yaml_heredocs_and_files(tmp_path):
    (tmp_path / "data/deep").mkdir(parents=True)
    for name in ("a.yaml", ".b.yaml", "deep/c.json", "deep/d.txt"):
        (tmp_path / "data" / name).write_bytes(b"a: 1\r\n")
    (tmp_path / "data/t.tftpl").write_text("%{ for n in names ~}\n- $${a} ${n}\n%{ endfor ~}\nend")
    assert differences(tmp_path, CHOSEN) == ([], 0)


@pytest.mark.parametrize(
    "text", ['yamldecode("1_000")', 'yamldecode("-0x1")', 'element(tolist(["a", "b"]), -1)']
)
def test_what_releases_disagree_on_is_unknown(text):
    assert not evaluate(text).is_known


def test_a_sensitive_condition_counts_although_old_releases_forget_it():
    assert evaluate("sensitive(true) ? 1 : 2").has_sensitive


def test_sensitivity(tmp_path):
    tests = ", ".join(f"issensitive(jsonencode({text}))" for text in SENSITIVE)
    theirs = json.loads(json.loads(console(tmp_path, f"jsonencode([{tests}])")))
    ours = [evaluate(text).has_sensitive for text in SENSITIVE]
    assert dict(zip(SENSITIVE, ours, strict=True)) == dict(zip(SENSITIVE, theirs, strict=True))
