name: tf-migrate
description: Check that Terraform for MongoDB Atlas needs no migration, or that its plans are safe.
branding:
  icon: database
  color: green

inputs:
  command:
    description: >-
      `check` finds what is left to rewrite. `compare` shows, offline, that a change leaves every
      cluster the same. `plan` plans and verifies every root.
    default: check
  paths:
    description: Folders or files to check, one on each line.
    default: .
  base:
    description: For `compare`, the commit with the old version.
    default: ${{ github.event.pull_request.base.sha }}
  arguments:
    description: More flags for the command, separated by spaces, such as `--target 1`.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        # Later steps of the job keep their own Python. The two below find libpython themselves.
        update-environment: false

    - name: Install tf-migrate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/tf-migrate"
        [[ $RUNNER_OS == Windows ]] && scripts=Scripts || scripts=bin
        "$RUNNER_TEMP/tf-migrate/$scripts/python" -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Run tf-migrate
      shell: bash
      # Inputs arrive through the environment, so the shell never reads them as code.
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        [[ $RUNNER_OS == Windows ]] && scripts=Scripts || scripts=bin
        program=$RUNNER_TEMP/tf-migrate/$scripts/tf-migrate
        set -o noglob
        IFS=$' \t\r\n'
        given=()
        for argument in $INPUT_ARGUMENTS; do given+=("$argument"); done
        given+=(--)
        IFS=$'\r\n'
        for path in $INPUT_PATHS; do given+=("$path"); done

        case $INPUT_COMMAND in
          check)
            # The second run prints any failure again, and its exit status is the step's.
            "$program" rewrite --check --format markdown "${given[@]}" \
              >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
            "$program" rewrite --check --format github "${given[@]}"
            ;;
          compare)
            if [[ -z $INPUT_BASE ]]; then
              echo "::error::Outside a pull request, \"compare\" needs the input \"base\"."
              exit 2
            fi
            # A checkout is shallow by default, and lacks the base.
            if ! git cat-file -e --end-of-options "$INPUT_BASE^{commit}" 2>/dev/null; then
              git fetch --quiet --no-tags --depth=1 --end-of-options origin "$INPUT_BASE"
              INPUT_BASE=FETCH_HEAD
            fi
            "$program" compare --base="$INPUT_BASE" --format markdown "${given[@]}" \
              >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
            "$program" compare --base="$INPUT_BASE" --format github "${given[@]}"
            ;;
          plan)
            exec "$program" plan --format github --summary "$GITHUB_STEP_SUMMARY" "${given[@]}"
            ;;
          *)
            echo "::error::The input \"command\" must be check, compare or plan."
            exit 2
            ;;
        esac
