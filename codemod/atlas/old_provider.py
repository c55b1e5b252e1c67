"""What keeps a root on a provider that does not read the result of a rewrite."""

from collections.abc import Iterator, Sequence

from ..options import Options
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.versions import locked_version
from .catalogue import find_conversions
from .cluster.schema import LEGACY
from .constraints import READS_RESULT, unreadable_constraints
from .context import PROVIDER, Context


def why_on_old_provider(code: Sequence[Declarations], options: Options) -> str | None:
    """`code` is the root, and then all that it runs. The answer follows the root's name."""
    wanted, context = READS_RESULT[options.target], Context(code, options)
    for _, constraint in context.constraints:
        if not constraint.admits.overlaps(wanted):
            return f'requires provider "{constraint.text}"'
    if (locked := locked_version(code[0], PROVIDER)) and not wanted.holds(locked):
        return f"is locked to provider {'.'.join(map(str, locked))}"
    if any(unreadable_constraints(context)):
        return "has a provider constraint that cannot be worked out"
    own = [module for module in code if module.source.is_bystander]
    # What a unit generates is not searched for reads of the module's resources.
    generated = (file for each in own if each.source.is_unit for file in each.source.files)
    if any(f"{PROVIDER}_" in file.document.text for file in generated):
        return "adds Atlas code of its own"
    for declaration in _unconverted(Context(own, options)):
        if declaration.type != LEGACY:
            return f"has {declaration.address} in its old form"
    return None


def not_migrated(module: Declarations) -> Iterator[str]:
    """Names all that a rewrite for provider 2.x has still to change in a module."""
    context = Context([module], Options())
    yield from (declaration.address for declaration in _unconverted(context))
    if context.requires_1:
        yield "the provider constraint"


def _unconverted(context: Context) -> Iterator[Declaration]:
    for rule, conversion in find_conversions(context):
        if conversion.is_needed and not rule.after_migration:
            yield conversion.declaration
