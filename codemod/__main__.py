"""`python -m tf_migrate`"""

from .cli import main

raise SystemExit(main())
