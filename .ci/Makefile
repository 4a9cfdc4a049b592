# The stages of .ci/run. make runs the independent ones side by side, the longest first.
.PHONY: everything tests lint sweeps installs workflow environment
everything: tests installs all sweeps lint workflow

# Its targets are stages too, and `all` stands for them.
include tests/native/Makefile

PYTHON := .venv/bin/python
# As a user would run it, and as one job whose output stays in one piece.
USER_MAKE := MAKEFLAGS= make
VERSIONS := 3.11 3.12 3.13

environment:
	$(USER_MAKE) .venv/has-dev
	$(PYTHON) -m pip install -q --no-compile torch==2.13.0 transformers jax onnx onnxruntime

tests: environment
	$(USER_MAKE) test TESTS="-rs --durations=10"

lint: environment
	$(USER_MAKE) lint

sweeps: sweep-native sweep-neon sweep-scalar

sweep-native: environment
	$(PYTHON) -m tests.accuracy --stride 4099

sweep-neon: environment $(OUT)/aarch64/driver
	$(PYTHON) -m tests.accuracy --stride 65521 --isa neon --driver "qemu-aarch64 $(OUT)/aarch64/driver"
	ROW_DRIVER="neon qemu-aarch64 $(OUT)/aarch64/driver" $(PYTHON) -m pytest tests/rowwise/test_accuracy.py -k "test_values or test_gradients or test_with_grad"

sweep-scalar: environment $(OUT)/scalar/driver
	$(PYTHON) -m tests.accuracy --stride 65521 --isa portable --driver $(OUT)/scalar/driver

installs: $(VERSIONS:%=install-%)

.PHONY: distributions
distributions: environment
	.ci/distributions

install-%: distributions
	.ci/install $*

workflow:
	micromamba create -q -y -p $(CURDIR)/build/actionlint -c conda-forge actionlint
	build/actionlint/bin/actionlint .github/workflows/*.yml
