"""Turn the mongodbatlas_shared_tier data sources into the mongodbatlas_flex ones.

Atlas has made every M2 and M5 a Flex cluster, whose snapshots and restore jobs have data sources of
their own. Readers follow. Target 2 only.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/serverless-shared-migration-guide.md
"""

from collections.abc import Mapping
from functools import partial

from ...hcl.edit import code
from ...hcl.edit.code import Code
from ...terraform.config.declarations import Declaration
from ...terraform.readers.flow.views import Listed, Read, Reading, gone
from ...terraform.readers.rewrite.draft import Conversion
from ...terraform.readers.rewrite.verb_conversion import Verb
from ...terraform.verbs import rename_argument, rename_read, retype
from ..context import Context
from ..old_shapes import old_shape, replaced
from ..rule import Rule

_OLD, _NEW = "data.mongodbatlas_shared_tier_", "mongodbatlas_flex_"


def _results(listing: Code) -> Code:
    """The new data sources give null for none."""
    return code.call("coalesce", listing.attr("results"), code.tuple_of())


def _of_listing(subject: str, renamed: Mapping[str, Read]) -> list[Verb]:
    elements = Listed(old_shape(subject, renamed, "results"))
    reads: dict[str, Read] = {
        "id": gone("the id of this list was random, and the new one has none"),
        "results": lambda listing: Reading(_results(listing), elements),
        "total_count": lambda listing: Reading(code.call("length", _results(listing))),
    }
    return [Verb(f"{subject}.{name}", "", read=read) for name, read in reads.items()]


def _convert(name: str, declaration: Declaration, context: Context) -> Conversion:
    subject = _OLD + name
    verbs = [retype(subject, _NEW + name), rename_argument(f"{subject}.cluster_name", "name")]
    if name == "snapshot":
        verbs.append(rename_read(f"{subject}.id", "snapshot_id"))
    elif name == "restore_job":
        verbs.append(rename_read(f"{subject}.id", "restore_job_id"))
        verbs.append(rename_argument(f"{subject}.job_id", "restore_job_id"))
    elif name == "restore_jobs":
        verbs += _of_listing(subject, {"job_id": lambda job: Reading(job.attr("restore_job_id"))})
    else:
        verbs += _of_listing(subject, {})
    return replaced(verbs, declaration, context)


_NAMES = ("snapshot", "snapshots", "restore_job", "restore_jobs")

RULE = Rule(order=48, conversions={_OLD + name: partial(_convert, name) for name in _NAMES})
