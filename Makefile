PYTHON ?= python3
OLDEST ?= python3.10
VENV ?= .venv
BIN = $(VENV)/bin
READY = $(VENV)/.ready
SCRIPT = PYTHONPATH=tests $(BIN)/python

.PHONY: demo test lint skeleton bench fairness rehearsal machine-faults mutation steady whole-class installs lowest
.PHONY: repair real-students notebook-loops

# An environment whose install failed is made anew if PYTHON is now another version, since venv would keep the old one.
$(READY): pyproject.toml
	@if [ ! -f $@ ]; then \
	    $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
	        { echo "The kit needs Python 3.10 or later. Name one, as in: make PYTHON=python3.13" >&2; exit 1; }; \
	    [ ! -f $(VENV)/pyvenv.cfg ] || [ "$$($(BIN)/python -V 2>&1)" = "$$($(PYTHON) -V)" ] || clear=--clear; \
	    $(PYTHON) -m venv $$clear $(VENV); \
	fi
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[otter,dev]'
	touch $@

demo: $(READY)
	$(BIN)/kmeans-lab build --out build $(if $(wildcard lab.toml),--config lab.toml)
	mkdir -p build/pictures
	cd build/pictures && "$(abspath $(BIN))/kmeans-lab" run recolor && "$(abspath $(BIN))/kmeans-lab" run weather
	@echo "The pictures are in build/pictures."
	$(BIN)/python -m autograder.demo build/demo

# The tests start Python hundreds of times, so bytecode is cached even where the environment turns that off.
test: lint
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy autograder student
	$(BIN)/mypy solution

# Rewrites the skeleton in student/ after a change to solution/.
skeleton: $(READY)
	$(BIN)/python -m autograder.skeleton

# These take longer, and are described in docs/proofs.md and docs/speed.md.
bench: $(READY)
	$(SCRIPT) tests/bench/grading.py
	$(SCRIPT) tests/bench/recolor.py $(PHOTOS)
	$(SCRIPT) tests/bench/interfaces.py

fairness: $(READY)
	$(SCRIPT) tests/proofs/fairness.py
	$(BIN)/kmeans-lab audit --mixtures 300

repair: $(READY)
	$(SCRIPT) tests/proofs/repair.py

real-students: $(READY)
	$(SCRIPT) tests/proofs/real_students.py $(DATA) build/real-students

notebook-loops: $(READY)
	$(SCRIPT) tests/proofs/notebook_loops.py

rehearsal: $(READY)
	$(SCRIPT) tests/proofs/rehearsal.py $(OPTIONS)

machine-faults: $(READY)
	$(SCRIPT) tests/proofs/machine_faults.py

mutation: $(READY)
	$(BIN)/uv pip install --quiet --python $(BIN)/python cosmic-ray
	$(SCRIPT) tests/proofs/mutation.py

steady: $(READY)
	$(SCRIPT) tests/proofs/steady.py

whole-class: $(READY)
	$(SCRIPT) tests/proofs/whole_class.py

installs: $(READY)
	$(SCRIPT) tests/proofs/installs.py $(PYTHONS)

lowest: $(READY)
	$(SCRIPT) tests/proofs/lowest.py $(OLDEST) --numprocesses auto --dist worksteal
