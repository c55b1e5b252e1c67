from collections import Counter
from itertools import islice
from random import Random

from tf_migrate import Options

from ..generated.modules import random_module
from ..samples import CLUSTER
from .rules import check, fuzz_rules
from .watch import Fault


def test_changed_cases_are_rewritten_soundly_or_left_alone():
    outcomes = Counter(
        str(outcome) if isinstance(outcome, Fault) else outcome
        for outcome in islice(fuzz_rules(Random(2)), 150)
    )
    assert outcomes.keys() == {"rewritten", "left alone"}


def test_generated_modules_are_rewritten_soundly():
    outcomes = {check(random_module(seed), Options()) for seed in range(60)}
    assert outcomes == {"rewritten"}


def test_a_comment_inside_a_reference_settles():
    text = CLUSTER.replace('"ledger"', "count /* from 0 */.index")
    assert check({"main.tf": text}, Options()) == "rewritten"
