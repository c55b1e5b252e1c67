name: tf-migrate
description: Check that Terraform for MongoDB Atlas needs no migration, and annotate what does.
branding:
  icon: database
  color: green

inputs:
  paths:
    description: Folders or files to check, one on each line.
    default: .
  arguments:
    description: More flags for `tf-migrate rewrite`, separated by spaces, such as `--target 1`.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install tf-migrate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/tf-migrate"
        "$RUNNER_TEMP/tf-migrate/bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Check
      shell: bash
      # Inputs arrive through the environment, so the shell never reads them as code.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: |
        set -o noglob
        IFS=$' \t\r\n'
        check=("$RUNNER_TEMP/tf-migrate/bin/tf-migrate" rewrite --check)
        for argument in $INPUT_ARGUMENTS; do check+=("$argument"); done
        IFS=$'\r\n'
        paths=(--)
        for path in $INPUT_PATHS; do paths+=("$path"); done

        # The second run prints any failure again, and its exit status is the step's.
        "${check[@]}" --format markdown "${paths[@]}" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        "${check[@]}" --format github "${paths[@]}"
