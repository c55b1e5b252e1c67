"""What can go wrong in a root, or is worth knowing about it."""

from ..findings import Kind, Severity

PROGRAM_MISSING = Kind(
    "program-missing",
    Severity.ERROR,
    "The program that runs this root is not installed.",
    "Put it on the PATH, or name another with `--program`. Or bring what a pipeline made: a plan"
    " with `--from ROOT=FILE`, or a state with `--state ROOT=FILE`.",
    fatal=True,
)
INIT_FAILED = Kind(
    "init-failed",
    Severity.ERROR,
    "The root could not be initialised.",
    "Run `init` there to see all that it says. If you give it flags, list them as `backend-config`"
    " or `var-files`, under `[[roots]]` in .tf-migrate.toml. If only a pipeline has access, bring"
    " its plan with `--from ROOT=FILE`, or its state with `--state ROOT=FILE`.",
    fatal=True,
)
HOSTED_ROOT = Kind(
    "hosted-root",
    Severity.ERROR,
    "The root, or a unit whose outputs it reads, has a `cloud` block or the `remote` backend."
    " Terraform was not started, since it could create a workspace there, or leave an unchecked run"
    " that can be applied.",
    "Bring the plan or the state yourself. docs/pipelines.md has the commands.",
    fatal=True,
)
STRAY_STATE = Kind(
    "stray-state",
    Severity.ERROR,
    "The root has a backend, and also a terraform.tfstate of its own. `init` was not run, since it"
    " would take that for a state to move.",
    "If it is only a copy, move it out of the repository. Otherwise run `init` there yourself.",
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
    "Run `plan` there to see all that it says. Mend the cause, and run again. If only a pipeline"
    " can plan it, bring that plan with `--from ROOT=FILE`.",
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
PLAN_OUTDATED = Kind(
    "plan-outdated",
    Severity.ERROR,
    "A plan that was given with `--from` was not made from this code, or is that of another root.",
    "Do not apply it. Push the code, and bring the plan that the pipeline then makes of this root.",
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
    "Every root and workspace that runs this `moved`, `removed` or `import` block has applied it.",
    "`tf-migrate tidy` removes it.",
)
HANDOVER_KEPT = Kind(
    "handover-kept",
    Severity.NOTE,
    "This `moved`, `removed` or `import` block stays, since some state may still need it. Without"
    " it, a plan would destroy or duplicate what that state holds.",
    "Apply the migration everywhere. Then run `tf-migrate tidy --pull-state` on a folder that holds"
    " every root.",
)
