# The stages of .ci/run. make runs the independent ones side by side, the longest first.
.PHONY: everything platforms
everything: tests windows-package arm-package install-3.11 install-3.15 free-threaded \
	address gcc aarch64 windows no-avx avx2-only scalar thread musl sweeps lint workflow

# What `make platforms` runs. THOROUGH=1 gives any stage its full optimisation and all its tests.
THOROUGH := $(filter platforms,$(MAKECMDGOALS))
platforms: arm-package windows-package macos oldest-compilers free-threaded \
	$(addprefix install-,3.11 3.12 3.13 3.14 3.15) aarch64 windows clang musl

include .ci/packages.mk

# Its checks are stages too. Their drivers link the objects that the packages have.
gcc_CORE := $(PLATFORMS)/x86/objects
aarch64_CORE := $(PLATFORMS)/arm/objects
windows_CORE := $(PLATFORMS)/win/objects
include tests/native/Makefile

PYTHON := .venv/bin/python
# As a user would run it, and as one job whose output stays in one piece.
USER_MAKE := MAKEFLAGS= make
# After package-x86, a build with these settings finds the C core in ccache.
CACHED := CC="$(CURDIR)/.ci/cc gcc" CFLAGS="$(SHARED_CFLAGS)"

# The checkout, on this machine.
.PHONY: frameworks environment tests lint workflow sweeps

frameworks:
	$(USER_MAKE) .venv/pyvenv.cfg
	$(PYTHON) -m pip install -q --no-compile torch==2.13.0 transformers jax onnx onnxruntime

environment: package-x86 frameworks
	$(CACHED) CYTHON_FLAGS=-O1 $(USER_MAKE) .venv/has-dev

tests: environment
	FASTACT_TEST_HUGE=1 $(USER_MAKE) test TESTS="-rs --durations=10"

lint: environment
	$(USER_MAKE) lint

workflow:
	$(CONDA) -p $(CURDIR)/build/actionlint actionlint
	build/actionlint/bin/actionlint .github/workflows/*.yml

sweeps: sweep-native sweep-neon sweep-scalar

sweep-native: environment
	$(PYTHON) -m tests.accuracy --stride 4099

sweep-neon: environment $(OUT)/aarch64/driver
	$(PYTHON) -m tests.accuracy --stride 65521 --isa neon --driver "qemu-aarch64 $(OUT)/aarch64/driver"
	ROW_DRIVER="neon qemu-aarch64 $(OUT)/aarch64/driver" $(PYTHON) -m pytest -q \
		tests/rowwise/test_accuracy.py -k "test_values or test_gradients or test_with_grad"

sweep-scalar: environment $(OUT)/scalar/driver
	$(PYTHON) -m tests.accuracy --stride 65521 --isa portable --driver $(OUT)/scalar/driver

# Installing as a user does.
.PHONY: distributions build-time
WHEEL_TOOLS := $(PLATFORMS)/wheel-tools/bin

$(WHEEL_TOOLS)/auditwheel: | $(TOOLS)/cython
	$(CONDA) -p $(dir $(@D)) python=3.11 pip
	$(@D)/python -m pip install -q --root-user-action ignore auditwheel build patchelf

distributions: package-x86 $(WHEEL_TOOLS)/auditwheel
	PATH="$(WHEEL_TOOLS):$$PATH" $(CACHED) .ci/distributions

install-%: distributions
	$(CACHED) CYTHON_FLAGS=-O0 .ci/install $*

build-time: $(WHEEL_TOOLS)/auditwheel
	PATH="$(WHEEL_TOOLS):$$PATH" .ci/build-time

# Other platforms, compilers and Pythons.
.PHONY: arm-package windows-package free-threaded macos oldest-compilers

API_TESTS := $(patsubst %,tests/activations/test_%.py,calling catalog dtypes edge_cases errors) \
	tests/rowwise/test_calling.py tests/formulas/test_calls.py
ESTIMATOR_TESTS := tests/estimators/test_against_sklearn.py
MORE_TESTS := tests/activations tests/rowwise tests/formulas tests/nn tests/estimators tests/stored
NATIVE_SPEED_TESTS := $(if $(THOROUGH),$(MORE_TESTS),$(API_TESTS) $(ESTIMATOR_TESTS))
# Under QEMU, an Arm program cannot start another.
EMULATED_TESTS := -k "not another_process" $(API_TESTS) \
	$(if $(THOROUGH),tests/rowwise/test_special_rows.py $(ESTIMATOR_TESTS))

# $(call use,PACKAGE,PYTHON,TESTS)
use = cd $(PLATFORMS)/$1/run && unset PYTHONPATH && $2 -m fastact bench gelu softmax --size 1024 \
	&& $2 -m pytest -q $3

arm-package: package-arm
	$(call use,arm,qemu-aarch64 -L /usr/aarch64-linux-gnu ../python/bin/python,$(EMULATED_TESTS))

windows-package: package-win
	.ci/wine bash -c '$(call use,win,wine ../python/python.exe,$(NATIVE_SPEED_TESTS))'

free-threaded: package-x86
	$(call use,x86,../python/bin/python,$(NATIVE_SPEED_TESTS) tests/runtime)

macos: package-mac-arm package-mac-x86

oldest-compilers: use-gcc9 use-clang10

use-%: package-%
	$(call use,$*,../python/bin/python,$(API_TESTS) tests/*/test_accuracy.py)
