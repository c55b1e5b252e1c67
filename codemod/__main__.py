"""`python -m tf_migrate`"""

from .cli import program

raise SystemExit(program())
