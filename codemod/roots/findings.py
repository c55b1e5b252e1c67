"""What can go wrong in a root, or is worth knowing about it."""

from ..findings import Kind, Severity

PROGRAM_MISSING = Kind(
    "program-missing",
    Severity.ERROR,
    "The program that runs this root is not installed.",
    "Put it on the PATH, or name another with `--program`.",
    fatal=True,
)
INIT_FAILED = Kind(
    "init-failed",
    Severity.ERROR,
    "The root could not be initialised.",
    "Run `init` there to see all that it says. A backend that takes its settings on the command"
    " line needs `backend-config`, under `[[roots]]` in .tf-migrate.toml.",
    fatal=True,
)
WORKSPACE_MISSING = Kind(
    "workspace-missing",
    Severity.ERROR,
    "The backend has no workspace of this name, and none was created.",
    "Correct `workspaces`, under `[[roots]]` in .tf-migrate.toml.",
    fatal=True,
)
STATE_LOCKED = Kind(
    "state-locked",
    Severity.ERROR,
    "Another run holds the lock on the state.",
    "Run again once it has ended. If it has died, release the lock with `force-unlock`.",
    fatal=True,
)
VARIABLE_MISSING = Kind(
    "variable-missing",
    Severity.ERROR,
    "A variable of the root has no value.",
    "Set TF_VAR_NAME in the environment, or list the file that holds it as `var-files`, under"
    " `[[roots]]` in .tf-migrate.toml. A Terragrunt unit can also set it in its `inputs`.",
    fatal=True,
)
PLAN_FAILED = Kind(
    "plan-failed",
    Severity.ERROR,
    "The root could not be planned.",
    "Run `plan` there to see all that it says. Mend the cause, and run again.",
    fatal=True,
)
STATE_NOT_PULLED = Kind(
    "state-not-pulled",
    Severity.ERROR,
    "The state of the root could not be read.",
    "Mend the cause. Or give the states as files, with `--state ROOT=FILE` for `--pull-state`.",
    fatal=True,
)
WORKSPACE_NOT_PLANNED = Kind(
    "workspace-not-planned",
    Severity.WARNING,
    "Another workspace runs the same code on Atlas, and its plan was not checked.",
    "List it in `workspaces`, with its `var-files`, under `[[roots]]` in .tf-migrate.toml. Until"
    " then, `--fix` edits no code that it runs.",
)
NO_ROOTS = Kind(
    "no-roots",
    Severity.WARNING,
    "No root module or Terragrunt unit under these paths uses Atlas.",
    "Give the folder that holds the callers. If a folder with no backend, provider or lock file is"
    " a root, list it under `[[roots]]` in .tf-migrate.toml.",
)
HANDOVER_DONE = Kind(
    "handover-done",
    Severity.NOTE,
    "Every state that was read has applied this `moved`, `removed` or `import` block.",
    "Delete it, unless an environment that was not read runs this code too.",
)
