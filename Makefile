# Each target sets up .venv first, and rebuilds the extensions if their sources changed.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(or $(shell for p in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$p $(NEW_ENOUGH) && echo $$p && break; done),python3)
BIN := .venv/bin
REPORT := monte-$(shell date +%Y%m%d-%H%M%S)
BACKENDS := src/monte/backends
KERNELS := $(wildcard $(BACKENDS)/*.pyx $(BACKENDS)/python_plain.py $(BACKENDS)/tuned/*.pyx $(BACKENDS)/tuned/*.h)
EXTENSIONS := $(BACKENDS)/*.so $(BACKENDS)/tuned/*.so

# Python byte-compiles the few modules that are imported, and pip need not do the rest.
export PIP_COMPILE := 0
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bench peers examples repeatability quick test slow lint docs clean

bench: .venv/installed
	$(BIN)/pytest benchmarks/ --benchmark-json=$(REPORT).json $(ARGS)
	@$(BIN)/monte compare $(REPORT).json --html $(REPORT).html >/dev/null 2>&1
	@echo "Report: $(REPORT).json  Page: $(REPORT).html"

peers: .venv/installed
	$(BIN)/pytest benchmarks/ -k "peers or unchanged or (throughput and puzzle)" --peers \
		$(addprefix --python=,$(shell command -v pypy3)) $(ARGS)

examples: .venv/examples
	$(BIN)/monte race examples/asian_option.py --unit path $(ARGS)
	$(BIN)/monte race examples/random_walks.py --unit walk $(ARGS)

repeatability: .venv/installed
	$(BIN)/python tools/repeatability.py build/$(REPORT)

quick: .venv/test-tools
	$(BIN)/pytest -n auto --maxprocesses 4 -m "not heavy and not slow" $(ARGS)

# Three workers keep even two cores busy, since many tests wait for a child process.
test: .venv/test-tools
	$(BIN)/pytest -n 3 --dist loadfile $(ARGS)

slow: .venv/test-tools
	$(BIN)/pytest -m slow -rP tests
	$(BIN)/pytest -m slow -rP benchmarks/

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint $(filter %.pyx,$(KERNELS)) examples/*/*.pyx
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: .venv/installed
	$(BIN)/python tools/generate_docs.py

clean:
	rm -rf .venv build dist *.egg-info $(EXTENSIONS) examples/build examples/*/*.so

# An environment from too old a Python never got as far as an install, and is made anew.
.venv/made:
	@$(PYTHON) $(NEW_ENOUGH) || { echo "This needs Python 3.11 or newer, which $(PYTHON) is not." \
		"Install one, or name it: make PYTHON=/path/to/python3.12" >&2; exit 2; }
	@$(BIN)/python $(NEW_ENOUGH) && test -x $(BIN)/pip || $(PYTHON) -m venv --clear .venv
	touch $@

# The old extensions go first, so that a failed build cannot leave a stale one in use.
.venv/installed: pyproject.toml setup.py $(KERNELS) | .venv/made
	rm -f $(EXTENSIONS)
	$(BIN)/pip install --quiet --editable .
	touch $@

# From the list in pyproject.toml, since to install ".[test]" would build the kernels again.
.venv/test-tools: .venv/installed
	$(BIN)/python tools/list_extra.py test >$@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	touch $@

.venv/examples: .venv/installed examples/setup.py $(wildcard examples/*/*.pyx)
	cd examples && ../$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

.venv/tools: .venv/test-tools
	$(BIN)/pip install --quiet build cython-lint import-linter mypy ruff
	touch $@
