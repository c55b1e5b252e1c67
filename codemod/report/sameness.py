"""What the comparison of two versions showed, in a sentence."""

from collections import Counter

from ..result import Result, Sameness
from .wording import counted


def what_was_shown(result: Result) -> str:
    """Empty if nothing was compared."""
    counts = Counter(each.sameness for each in result.comparisons)
    sentences = {
        Sameness.DIFFERENT: "Differences in {}.",
        Sameness.SAME: "Same clusters in {}.",
        Sameness.PARTLY_COMPARED: "{} could not be compared in full.",
    }
    return " ".join(
        sentence.format(counted(counts[sameness], "environment"))
        for sameness, sentence in sentences.items()
        if counts[sameness]
    )
