from collections import Counter
from itertools import islice
from random import Random

import pytest

from ..hcl.samples import INVALID, VALID
from .reference import compare, terraform_fmt
from .syntax import fuzz_syntax
from .watch import Fault

pytestmark = pytest.mark.needs(program="terraform")


def test_terraform_agrees_on_the_samples():
    texts = [*VALID, *(text for text, *_ in INVALID)]
    refused = [
        text
        for text, formatted in zip(texts, terraform_fmt(texts), strict=True)
        if compare(text, formatted) == "refused by both"
    ]
    assert refused == texts[len(VALID) :]


def test_terraform_agrees_on_mutated_samples():
    outcomes = Counter(
        str(outcome) if isinstance(outcome, Fault) else outcome
        for outcome in islice(fuzz_syntax(Random(1)), 2000)
    )
    assert [outcome for outcome in outcomes if outcome.startswith("===")] == []
    assert outcomes["refused by both"] > 200 and outcomes["laid out the same"] > 200
