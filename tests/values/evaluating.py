from tf_migrate.hcl.syntax.parser import parse_expression
from tf_migrate.terraform.values.exact.evaluate import Context, Frame
from tf_migrate.terraform.values.exact.files import Files
from tf_migrate.terraform.values.exact.passages import HostFile
from tf_migrate.terraform.values.exact.value import unknown


def frame_of(text, folder=None):
    """Every name is a symbol."""
    context = Context(Files(folder), str(folder or "."))
    return Frame(HostFile("main.tf", text), unknown, context)


def evaluate(text, folder=None):
    return frame_of(text, folder).evaluate(parse_expression(text))
