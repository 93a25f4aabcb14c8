# On GitHub, this runs the public checks after every push. It hands nothing in, and its result is not your grade.
name: Public checks

on:
  push:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "{{ python }}"
          cache: pip
      - name: Install the packages
        run: python -m pip install --quiet -r requirements.txt
      - name: Run check.py
        run: python check.py 2>&1 | tee "$RUNNER_TEMP/report.txt"
      - name: Show the result in the summary
        if: always()
        # The report is indented, so that Markdown shows it as plain text.
        run: |
          report=$RUNNER_TEMP/report.txt
          [ -f "$report" ] || echo "The checks did not start. The log of the step that failed says why." > "$report"
          {
            sed -n 's/^[0-9]* of [0-9]* public checks pass[^.]*/### &/p' "$report"
            echo
            sed 's/^/    /' "$report"
          } >> "$GITHUB_STEP_SUMMARY"
