"""Fuzzes the lexer, the parser and the layout against `terraform fmt`."""

from ..hcl.samples import INVALID, VALID
from .mutate import mutate
from .reference import BATCH, compare, terraform_fmt
from .watch import Fault, time_limit

_MAX_POOL = 5000


def fuzz_syntax(random):
    """Yields an outcome's name or a Fault for each text, without end."""
    pool = [*VALID, *(text for text, *_ in INVALID)]
    kept = len(pool)
    while True:
        texts = [mutate(random, random.choice(pool), VALID) for _ in range(BATCH)]
        for text, formatted in zip(texts, terraform_fmt(texts), strict=True):
            try:
                with time_limit():
                    outcome = compare(text, formatted)
            except Exception as error:
                outcome = Fault(error, {"main.tf": text})
            yield outcome
            # Valid results are mutated further, which reaches shapes that no sample has.
            if isinstance(formatted, str) and len(text) < 400:
                pool.append(text)
        if len(pool) > _MAX_POOL:
            del pool[kept:]
