import json
import subprocess
from itertools import product
from random import Random

import pytest

from tf_migrate.hcl.edit import code
from tf_migrate.hcl.edit.code import Form
from tf_migrate.terraform.values.simplify import negated, simplified

from ..hcl.test_code import quoted

SOUND = [quoted("var.sure"), quoted("var.down")]
INPUTS = {
    "on": [True, False, "true", None],
    "sure": [True, False],
    "down": [True, False],
    "cloud": ["AWS", "TENANT", None],
    "opts": [None, {"flag": True}, {"flag": False}, {"flag": None}],
}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '(var.sure ? "TENANT" : var.cloud) == "TENANT" ? (var.sure ? var.cloud : null) : null',
            "var.sure ? var.cloud : null",
        ),
        (
            "var.sure && (var.sure ? var.down : false) ? var.cloud : null",
            "var.sure && var.down ? var.cloud : null",
        ),
        ("var.on ? (var.on ? var.cloud : null) : null", "var.on ? var.cloud : null"),
        (
            '(var.on ? "TENANT" : var.cloud) != "TENANT" ? 3 : null',
            '!var.on && var.cloud != "TENANT" ? 3 : null',
        ),
        (
            'var.on ? (var.cloud == "" ? null : var.cloud) : null',
            'var.on && var.cloud != "" ? var.cloud : null',
        ),
        ('var.cloud != "" && var.cloud == "AWS" ? 3 : null', 'var.cloud == "AWS" ? 3 : null'),
        ("var.sure && var.sure != false ? 3 : null", "var.sure ? 3 : null"),
        ("!var.on && !var.on ? 3 : null", "var.on ? null : 3"),
    ],
)
def test_conditions_get_shorter(before, after):
    assert simplified(quoted(before), SOUND).text == after


@pytest.mark.parametrize(
    "text",
    [
        "var.sure && (var.sure ? var.on : false) ? 1 : null",  # `false && null` fails.
        "true && var.on ? 1 : null",  # Newer Terraform takes `true && null` for false.
        "(var.sure ? false : var.on) && !var.sure ? 3 : null",
        "!(var.on && var.down) ? 1 : null",
        "var.opts != null ? (var.opts.flag == true ? 1 : null) : null",
        'var.on ? (var.on ? 5 : "") : null',  # This is "5".
        '(var.on ? 5 : var.cloud) == "5" ? 1 : null',
        "var.on ? (var.on ? 1 /* why */ : null) : null",
        "(var.on) ?  1  : (null)",
    ],
)
def test_what_would_change_stays_as_it_is_written(text):
    assert simplified(quoted(text), SOUND).text == text


def random_test(random, depth):
    if depth == 0 or random.random() < 0.2:
        return random.choice(
            ["var.on", "var.sure", "var.sure", "var.down", "var.opts.flag", "var.opts != null"]
            + [
                'var.cloud == "TENANT"',
                'var.cloud != "TENANT"',
                'var.cloud == "AWS"',
                "var.on != false",
                "var.on == true",
                "var.sure == false",
                "true",
                "false",
            ]
        )
    one, two, three = (random_test(random, depth - 1) for _ in range(3))
    value, sign = random_value(random, depth - 1), random.choice(["==", "!="])
    forms = [f"{one} && {two}", f"{one} || {two}", f"!({one})", f"{one} ? {two} : {three}"]
    return "(" + random.choice([*forms, f'{value} {sign} "TENANT"']) + ")"


def random_value(random, depth):
    if depth == 0 or random.random() < 0.15:
        return random.choice(["null", "null", "var.cloud", '"TENANT"', '"GCP"', "upper(var.cloud)"])
    then, otherwise = (random_value(random, random.randrange(depth)) for _ in range(2))
    return f"({random_test(random, random.randrange(depth))} ? {then} : {otherwise})"


def eager(node):
    """As Terraform before 1.12 evaluates it: both sides of `&&` and `||`, and neither is null."""

    def both_sides(part):
        if part.form is not Form.OPERATION or part.name not in ("&&", "||"):
            return None
        sides = (code.conditional(eager(side), code.TRUE, code.FALSE) for side in part.operands)
        return code.call("alltrue" if part.name == "&&" else "anytrue", code.tuple_of(*sides))

    return node.rewritten(both_sides)


def evaluated(expressions, assignments, folder):
    """The value of each expression under each assignment, in one run of Terraform."""
    rows = "".join(f'try({each.text}, "error"),\n' for each in expressions)
    table = f"[for var in {json.dumps(assignments)} : [\n{rows}]]"
    (folder / "main.tf").write_text(f"locals {{\ntable = jsonencode({table})\n}}\n")
    run = subprocess.run(
        ["terraform", "console"], input="local.table", cwd=folder, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return json.loads(json.loads(run.stdout.splitlines()[-1]))


@pytest.mark.needs(program="terraform")
def test_the_result_is_what_terraform_gives_for_the_original(tmp_path):
    random, pairs = Random(1), []
    while len(pairs) < 40:
        before = quoted(random_value(random, 4))
        if (after := simplified(before, SOUND)) != before:
            pairs.append((before, after))
    for test in (quoted(random_test(random, 2)) for _ in range(5)):
        pairs.append((code.negation(test), code.conditional(negated(test), code.TRUE, code.FALSE)))
    pairs += [(eager(before), eager(after)) for before, after in pairs]
    assignments = [dict(zip(INPUTS, each, strict=True)) for each in product(*INPUTS.values())]
    rows = evaluated([each for pair in pairs for each in pair], assignments, tmp_path)
    compared = 0
    for assignment, row in zip(assignments, rows, strict=True):
        for (before, after), old, new in zip(pairs, row[::2], row[1::2], strict=True):
            if old != "error":
                assert new == old, f"{before.text}\nis not\n{after.text}\nfor {assignment}"
                compared += 1
    assert compared > len(pairs) * len(assignments) / 2
