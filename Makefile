# Each target installs what it needs into a virtual environment, and builds the kernels in place.
PYTHON ?= python3
VENV ?= .venv
PEERS_VENV ?= .venv-peers
BIN := $(VENV)/bin

C_FILES := $(shell find src_c fastact tests benchmarks -name '*.[ch]')
CYTHON_FILES := $(shell find fastact tests benchmarks -name '*.pyx' -o -name '*.pxd')
BUILD_INPUTS := pyproject.toml setup.py $(filter src_c/% fastact/%,$(C_FILES) $(CYTHON_FILES))

.PHONY: reproduce test lint native platforms accuracy peers coefficients docs clean

reproduce: $(VENV)/has-study
	$(BIN)/fastact bench --out results/bench
	$(BIN)/fastact grid --out results/grid

test: $(VENV)/has-test
	$(BIN)/python -m pytest -q $(TESTS)

lint: $(VENV)/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/cython-lint $(CYTHON_FILES)
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)

native:
	$(MAKE) -f tests/native/Makefile $(CHECKS)

platforms:
	.ci/run platforms
	.ci/run build-time

accuracy: $(PEERS_VENV)/has-peers
	$(PEERS_VENV)/bin/python -m tests.accuracy $(FUNCTIONS)

peers: $(PEERS_VENV)/has-peers
	$(PEERS_VENV)/bin/python -m benchmarks.peers --save $(ROWS)

coefficients: $(VENV)/has-dev
	$(BIN)/python src_c/math/generate_coefficients.py
	$(BIN)/python src_c/math/generate_erf.py
	$(BIN)/clang-format -i src_c/math/*coefficients.h

docs: $(PEERS_VENV)/has-peers
	$(PEERS_VENV)/bin/python docs/generate_catalog.py
	$(PEERS_VENV)/bin/python docs/generate_reference.py

clean:
	rm -rf $(VENV) $(PEERS_VENV) build dist fastact.egg-info
	find fastact -name '*.so' -delete

# Given PYTHON=..., an environment that another Python made is made again.
ifneq ($(origin PYTHON),file)
is_current = [ "$$($(PYTHON) -VV 2>&1)" = "$$($1/bin/python -VV 2>&1)" ]
.PHONY: $(foreach env,$(VENV) $(PEERS_VENV),$(shell $(call is_current,$(env)) || echo $(env)/pyvenv.cfg))
endif

$(VENV)/pyvenv.cfg $(PEERS_VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit(sys.argv[1] % sys.version_info[:2])' \
		"fastact needs Python 3.11 or later, but $(PYTHON) is %d.%d. Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.12"
	$(PYTHON) -m venv $(if $(wildcard $@),--clear) $(@D) || { rm -f $@ $(@D)/bin/python*; false; }

# Each extra includes the ones before it.
$(VENV)/has-test: INCLUDED := $(VENV)/has-study
$(VENV)/has-dev: INCLUDED := $(VENV)/has-study $(VENV)/has-test
$(VENV)/has-study $(VENV)/has-test $(VENV)/has-dev: $(BUILD_INPUTS) $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install -q -e ".[$(@F:has-%=%)]"
	@touch $@ $(INCLUDED)

$(PEERS_VENV)/has-peers: benchmarks/peers/requirements.txt $(BUILD_INPUTS) $(PEERS_VENV)/pyvenv.cfg
	$(@D)/bin/python -m pip install -q -r $< -e ".[study]" mpmath
	@touch $@
