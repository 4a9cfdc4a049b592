# package-NAME builds the whole package with setup.py for one platform, whichever machine this is.
# It leaves the package in build/platforms/NAME/run, and the C core's objects beside that.
PLATFORMS := $(CURDIR)/build/platforms
TOOLS := $(PLATFORMS)/tools/bin
SNAPSHOT := $(PLATFORMS)/source
PACKAGES := x86 arm win mac-arm mac-x86 gcc9 clang10
CONDA := CONDA_OVERRIDE_OSX=11.0 micromamba create -q -y -c conda-forge
PIP := $(TOOLS)/python -m pip install -q --no-compile --root-user-action ignore

# Where only the results are checked, this builds in half the time.
QUICK := -O1 -fno-schedule-insns -Wno-maybe-uninitialized
# The same for every Python, so that ccache compiles the core once for this machine.
SHARED_CFLAGS := -DNDEBUG -fno-strict-overflow
API_NEEDS := numpy 'dask[array]' hypothesis ml_dtypes mpmath pandas pytest scikit-learn xarray

# For this machine, as free-threaded Python. Its C core is the one of every other build here.
x86_COMPILER := gcc
x86_PYTHON := python-freethreading=3.14
x86_HEADERS := include/python3.14t
x86_SITE := lib/python3.14t/site-packages
x86_WHEELS := --abi cp314t $(API_NEEDS)

arm_COMPILER := aarch64-linux-gnu-gcc
arm_FLAGS := $(if $(THOROUGH),,$(QUICK))
arm_PYTHON := --platform linux-aarch64 python=3.14
arm_WHEELS := --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 $(API_NEEDS)

win_COMPILER := x86_64-w64-mingw32-gcc
win_FLAGS := $(arm_FLAGS)
win_PYTHON := --platform win-64 python=3.14
win_HEADERS := include
win_SITE := Lib/site-packages
win_WHEELS := --platform win_amd64 $(API_NEEDS) colorama tzdata
win_SUFFIX := .pyd
win_LIBRARY := python314.dll

# These link to Python's library, so that a missing symbol is an error.
mac-arm_COMPILER := $(TOOLS)/python -m ziglang cc -target aarch64-macos.11.0
mac-arm_PYTHON := --platform osx-arm64 python=3.14
mac-arm_WHEELS := --platform macosx_14_0_arm64 numpy
mac-arm_LIBRARY := lib/libpython3.14.dylib

mac-x86_COMPILER := $(TOOLS)/python -m ziglang cc -target x86_64-macos.11.0
mac-x86_PYTHON := --platform osx-64 python=3.14
mac-x86_WHEELS := --platform macosx_14_0_x86_64 numpy
mac-x86_LIBRARY := $(mac-arm_LIBRARY)

# The oldest compilers that docs/install.md promises.
gcc9_COMPILER := ccache $(PLATFORMS)/gcc9/python/bin/x86_64-conda-linux-gnu-gcc
# It takes the halving index in combine_all for a negative one.
gcc9_FLAGS := -Wno-array-bounds
gcc9_PYTHON := python=3.14 gcc_impl_linux-64=9
gcc9_WHEELS := $(API_NEEDS)

clang10_COMPILER := ccache $(PLATFORMS)/clang10/python/bin/clang
clang10_PYTHON := python=3.14 clang=10
clang10_WHEELS := $(API_NEEDS)

PREFIX = $(PLATFORMS)/$*/python
SITE = $(PREFIX)/$(or $($*_SITE),lib/python3.14/site-packages)
HEADERS = $(PREFIX)/$(or $($*_HEADERS),include/python3.14)

$(TOOLS)/cython:
	$(CONDA) -p $(PLATFORMS)/tools python=3.14 pip
	$(PIP) cython numpy setuptools

$(TOOLS)/python-zig: $(TOOLS)/cython
	$(PIP) ziglang

$(PACKAGES:%=$(PLATFORMS)/%/ready): $(PLATFORMS)/%/ready: $(TOOLS)/cython
	rm -rf $(PREFIX)
	$(CONDA) -p $(PREFIX) $($*_PYTHON)
	$(PIP) --no-warn-conflicts --only-binary :all: --target $(SITE) $($*_WHEELS)
	@touch $@

# Any command of setup.py runs Cython. In a copy, since pip runs it again in the checkout.
.PHONY: snapshot $(PACKAGES:%=package-%)
snapshot: $(TOOLS)/cython
	@rm -rf $(SNAPSHOT) && mkdir $(SNAPSHOT)
	@git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -x -C $(SNAPSHOT)
	@cd $(SNAPSHOT) && $(TOOLS)/python setup.py --name >/dev/null

package-mac-arm package-mac-x86: $(TOOLS)/python-zig
$(PACKAGES:%=package-%): package-%: snapshot $(PLATFORMS)/%/ready
	@rm -rf $(PLATFORMS)/$*/run
	@cd $(SNAPSHOT) && CC="$(CURDIR)/.ci/cc $($*_COMPILER)" LDSHARED="$($*_COMPILER) -shared" \
		CFLAGS="$(SHARED_CFLAGS) -I$(HEADERS) -I$(SITE)/numpy/_core/include" \
		CORE_FLAGS="$($*_FLAGS)" CYTHON_FLAGS=-O0 SETUPTOOLS_EXT_SUFFIX=$(or $($*_SUFFIX),.so) \
		$(TOOLS)/python setup.py -q \
		build --build-lib $(PLATFORMS)/$*/run --build-temp $(PLATFORMS)/$*/objects \
		build_ext $(if $($*_LIBRARY),--link-objects $(PREFIX)/$($*_LIBRARY))
	@cd $(SNAPSHOT) && cp -r benchmarks docs tests pyproject.toml README.md $(PLATFORMS)/$*/run
	@echo "Built the package for $*."

$(foreach name,$(PACKAGES),$(eval $(PLATFORMS)/$(name)/objects/%.o: package-$(name) ;))
