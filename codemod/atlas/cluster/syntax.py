"""How each target spells an advanced cluster: blocks in provider 1.x, attributes in 2.x."""

from collections.abc import Sequence

from msgspec import Struct

from ...hcl.edit.code import Code
from ...terraform.blocks.members import Nested
from ...terraform.blocks.write_attributes import AttributeWriter
from ...terraform.blocks.write_blocks import write_blocks
from .schema import ZONE


class Syntax(Struct, frozen=True):
    in_blocks: bool  # `auto_scaling[0].x`, and an omitted block is empty when it is read.
    keeps_old_attributes: bool  # Root disk_size_gb, and the id of a replication spec.
    moves_between_types: bool  # Otherwise it takes `removed` and `import`.

    def single(self, value: Code, block: str) -> Code:
        """Reads a block that occurs at most once."""
        return value.attr(block).index(0) if self.in_blocks else value.attr(block)

    def write_specs(self, shards: Sequence[Nested]) -> Code:
        return (
            write_blocks(shards) if self.in_blocks else AttributeWriter().assignment(shards, ZONE)
        )


BLOCKS = Syntax(in_blocks=True, keeps_old_attributes=True, moves_between_types=False)
ATTRIBUTES = Syntax(in_blocks=False, keeps_old_attributes=False, moves_between_types=True)
SYNTAX = {1: BLOCKS, 2: ATTRIBUTES}  # By target.
