PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test test-all lint installs pictures benchmarks clean

demo: $(READY)
	$(BIN)/trayline plan templates/ndr-pod.yaml -o output/demo

test: $(READY)
	$(BIN)/pytest -q -n auto -m "not slow"

test-all: $(READY)
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

installs: $(READY)
	bash .ci/installs

pictures: $(READY)
	$(BIN)/python docs/pictures/make.py

benchmarks: $(READY)
	$(BIN)/python benchmarks/run.py

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@

clean:
	rm -rf .venv output/demo
