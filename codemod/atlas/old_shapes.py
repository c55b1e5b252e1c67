"""Keeps the old shape of a value whose type is replaced by one with other attributes."""

from collections.abc import Mapping, Sequence

from ..terraform.config.declarations import Declaration
from ..terraform.readers.flow.views import Leaving, Read, Record
from ..terraform.readers.rewrite.verb_conversion import Verb, VerbConversion
from .context import Context
from .provider_schema import TESTED_RELEASE, fields_of


def old_shape(subject: str, reads: Mapping[str, Read], inside: str = "") -> Record:
    """The view of a type, or of each element of its list `inside`. Other names are unchanged."""
    parent = (inside,) if inside else ()
    names = [path[-1] for path in fields_of(subject, TESTED_RELEASE[1]) if path[:-1] == parent]
    return Record(reads, names, Leaving.RESTORE if inside else Leaving.WHOLE)


def reads_of(verbs: Sequence[Verb]) -> dict[str, Read]:
    return {verb.path[0]: verb.read for verb in verbs if verb.read}


def replaced(verbs: Sequence[Verb], declaration: Declaration, context: Context) -> VerbConversion:
    """Unlike plain verbs, this also rebuilds a value that is used whole."""
    conversion = VerbConversion(declaration, verbs, context.free_name)
    conversion.view = old_shape(verbs[0].type, reads_of(verbs))
    return conversion
