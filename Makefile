PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
READY = $(VENV)/.ready

.PHONY: demo test lint skeleton bench rehearsal mutation steady whole-class installs

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[otter,dev]'
	touch $@

demo: $(READY)
	$(BIN)/kmeans-lab build --out build
	mkdir -p build/pictures
	cd build/pictures && $(abspath $(BIN))/kmeans-lab run recolor && $(abspath $(BIN))/kmeans-lab run weather
	$(BIN)/python -m autograder.classroom.demo build/demo

test: lint
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy autograder student
	$(BIN)/mypy solution

# Rewrites the skeleton in student/ after a change to solution/.
skeleton: $(READY)
	$(BIN)/python -m autograder.release.skeleton

# These take longer, and are described in docs/proofs.md and docs/speed.md.
bench: $(READY)
	$(BIN)/python tests/bench/grading.py
	$(BIN)/python tests/bench/recolor.py $(PHOTOS)

rehearsal: $(READY)
	$(BIN)/python tests/proofs/rehearsal.py

mutation: $(READY)
	$(BIN)/uv pip install --quiet --python $(BIN)/python cosmic-ray
	$(BIN)/python tests/proofs/mutation.py

steady: $(READY)
	$(BIN)/python tests/proofs/steady.py

whole-class: $(READY)
	$(BIN)/python tests/proofs/whole_class.py

installs: $(READY)
	$(BIN)/python tests/proofs/installs.py
