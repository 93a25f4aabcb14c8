name: Tests

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  kit:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.10" }
          - { os: ubuntu-latest, python: "3.14" }
          - { os: macos-latest, python: "3.14" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        run: make .venv/.ready
      - name: Grade the solution in the sandbox
        run: .venv/bin/kmeans-lab grade solution --out "$RUNNER_TEMP/results"
      - name: Test
        run: .venv/bin/pytest --numprocesses auto --dist worksteal
      - name: Lint
        if: runner.os == 'Linux' && matrix.python == '3.14'
        run: make lint

  lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: make lowest

  students-on-windows:
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - name: Unpack student.zip, and put the solution in it
        run: |
          python -m pip install .
          kmeans-lab build --out build
          python -m zipfile --extract build/student.zip unpacked
          mv unpacked/kmeans-lab lab
          cp solution/*.* lab
      - name: Use the students' tools
        working-directory: lab
        run: |
          python -m venv .venv
          python=.venv/Scripts/python
          $python -m pip install -r requirements.txt
          $python recolor.py
          $python weather.py
          $python elbow.py
          $python check.py --zip
