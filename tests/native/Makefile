# The C core without Python. From the repository's root:
#
#   make -j2 native [CHECKS="address aarch64"]
#
# builds build/native/BUILD/driver with warnings as errors, and runs `driver check`.
ALL_CHECKS := address aarch64 windows gcc clang no-avx avx2-only scalar thread musl
BUILDS += gcc clang scalar address thread aarch64 windows musl

OUT := build/native
SOURCES := $(sort $(shell find src_c tests/native -name '*.c'))
FLAGS := -std=gnu11 -Wall -Wextra -Werror -ffp-contract=off -fno-math-errno -Isrc_c -MMD -MP
GCC_RELEASE := -O3 -fschedule-insns -fsched-pressure -Wno-psabi

gcc_CC := gcc $(GCC_RELEASE)
clang_CC := clang -O3
# The one-lane code that MSVC gets, held to standard C.
scalar_CC := gcc -O1 -DFA_SCALAR -Wvla -Wpointer-arith
# With checks in every forced copy of a formula, one file would take minutes to compile.
SANITIZED := clang -O1 -gline-tables-only -Dalways_inline=unused -Wno-pass-failed
address_CC := $(SANITIZED) -fsanitize=address,undefined -fno-sanitize-recover=all
thread_CC := $(SANITIZED) -fsanitize=thread
aarch64_CC := aarch64-linux-gnu-gcc $(GCC_RELEASE)
aarch64_LINK := -static
# On Win64, gcc spills AVX registers with aligned moves to a stack that it has not aligned.
windows_CC := x86_64-w64-mingw32-gcc $(GCC_RELEASE) -Wa,-muse-unaligned-vector-move
windows_LINK := -static
musl_CC := musl-gcc -O1
musl_LINK := -static

# These link gcc's objects for the kernels that they do not test.
scalar_BORROWED := $(wildcard src_c/targets/*avx*.c)
thread_BORROWED := $(scalar_BORROWED)
musl_BORROWED := $(wildcard src_c/targets/*.c)
# BUILD_CORE may name a folder that has the objects of src_c already.
objects_of = $(patsubst %.c,$(OUT)/$1/%.o,$(filter tests/%,$2)) \
	$(patsubst %.c,$(or $($1_CORE),$(OUT)/$1)/%.o,$(filter src_c/%,$2))
objects = $(call objects_of,$1,$(filter-out $($1_BORROWED),$(SOURCES))) \
	$(call objects_of,gcc,$($1_BORROWED))

.PHONY: all $(ALL_CHECKS)
all: $(ALL_CHECKS)

gcc clang address musl: %: $(OUT)/%/driver
	$< check

scalar: $(OUT)/scalar/driver
	$< check portable

# The sanitizer's fixed memory map does not survive a recent kernel's address randomisation.
thread: $(OUT)/thread/driver
	TSAN_OPTIONS=halt_on_error=1 setarch -R $< check portable

NO_AVX := qemu-x86_64 -cpu Nehalem
AVX2_ONLY := $(NO_AVX),+xsave,+avx,+avx2,+fma,+f16c

no-avx: $(OUT)/gcc/driver
	test "$$($(NO_AVX) $< list)" = portable
	$(NO_AVX) $< check portable

avx2-only: $(OUT)/gcc/driver
	test "$$($(AVX2_ONLY) $< list | xargs)" = "avx2 portable"
	$(AVX2_ONLY) $< check avx2

aarch64: $(OUT)/aarch64/driver
	qemu-aarch64 $< check neon

# Wine's folder holds a link to /, so it stays out of the checkout and of tools that walk it.
windows: $(OUT)/windows/driver.exe
	export WINEPREFIX=$$(mktemp -d) WINEDEBUG=-all; trap 'wineserver -w; rm -r $$WINEPREFIX' EXIT; \
	wine $< check

define build
$(OUT)/$1/driver $(OUT)/$1/driver.exe: $(call objects,$1)
	@$($1_CC) $$^ -o $$@ $($1_LINK) -lm -pthread

$(OUT)/$1/%.o: %.c tests/native/Makefile
	@mkdir -p $$(@D)
	@$($1_CC) $(FLAGS) -c $$< -o $$@

-include $(SOURCES:%.c=$(OUT)/$1/%.d)
endef
$(foreach name,$(BUILDS),$(eval $(call build,$(name))))
