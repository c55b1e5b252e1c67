"""The test that turns a resource on, as in `count = var.on ? 1 : 0` or `enabled = var.on`."""

from ...hcl.edit.code import Code
from ...hcl.edit.edits import Editor
from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Expression
from ..config.declarations import Declaration
from ..config.literals import literal_integer, unwrapped
from ..config.scope import Scope, local_value, references
from ..values.evaluate import Evaluator
from ..values.simplify import negated

_MAX_LOCALS = 20  # Behind one test. Real ones have a few, and this keeps the cost linear.


def switch_of(resource: Declaration, evaluator: Evaluator) -> Code | None:
    """None unless the test can also guard a local, as in `test ? value : null`."""
    count = resource.argument("count")
    written = count or resource.lifecycle_argument("enabled")
    if written is None or written[0].is_override:  # An override file may be someone's own.
        return None
    condition, scope = unwrapped(written[1]), Scope(resource.module, written[0])
    is_on_if_true = True
    if count:
        if not isinstance(condition, nodes.Conditional):
            return None
        counts = literal_integer(condition.then), literal_integer(condition.otherwise)
        if set(counts) != {0, 1}:
            return None
        condition, is_on_if_true = unwrapped(condition.condition), counts[0] == 1
    if not _waits_for_variables(condition, scope, evaluator):
        return None
    test = Editor(scope.file.document).quote(condition)
    # A sensitive test would make the local sensitive.
    if test.comments or test.is_multiline or evaluator.known(condition, scope).sensitive:
        return None
    return test if is_on_if_true else negated(test)


def _waits_for_variables(test: Expression, scope: Scope, evaluator: Evaluator) -> bool:
    """Whether the test is unknown to `terraform validate`, as variables are.

    Validation evaluates a resource even if it is off. A test that it knew to be false would make
    the local null, and the resource's loop over that would fail.
    """
    parts = [(test, scope)]
    for part, scope in parts:  # Grows as it goes.
        found = [reference for _, reference in references(part, scope)]
        if not found or len(parts) > _MAX_LOCALS:
            return False
        if any(_may_be_settled(node, scope, evaluator) for node in part.walk()):
            return False
        for reference in found:
            if reference.kind == "local" and not reference.rest:
                defined = local_value(scope.module, reference.names[0])
                if defined is None:
                    return False
                parts.append(defined)
            elif reference.kind != "var":
                return False
    return True


def _may_be_settled(node: nodes.Node, scope: Scope, evaluator: Evaluator) -> bool:
    """Whether it may be known without its variables, as `false && var.on` is, or `var.on == 1`."""
    if not isinstance(node, nodes.Operation):
        return False
    if node.operators[0] in ("==", "!="):
        kinds = {evaluator.known(side, scope).kind for side in node.operands}
        return len(kinds - {None}) > 1
    is_logical = node.operators[0] in ("&&", "||")
    return is_logical and any(isinstance(unwrapped(side), nodes.Keyword) for side in node.operands)
