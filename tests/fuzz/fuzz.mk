# make fuzz [FUZZ_SECONDS=120] [FUZZ_TARGETS='date sheet']: libFuzzer, with ASan and UBSan.
# An input that fails is left in build/fuzz/found. Once the fault is mended, copy it to
# tests/fuzz/inputs/TARGET, where `make check` replays it.

FUZZ_SECONDS ?= 120
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/inputs/*))
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_MORE_SEEDS_source = reference/ladder $(wildcard tests/kernels)
FUZZ_MORE_SEEDS_cuda-source = tests/kernels/cuda
FUZZ_MORE_SEEDS_similar = $(FUZZ_MORE_SEEDS_source)

.PHONY: fuzz
fuzz:
	@$(MAKE) --no-print-directory -s BUILD=$(FUZZ_BUILD) CC=clang \
	    CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link -Wno-pass-failed' $(FUZZ_BUILD)/fuzzer
	@$(foreach target,$(FUZZ_TARGETS),sh tests/fuzz/run $(FUZZ_BUILD) $(target) $(FUZZ_SECONDS) \
	    $(FUZZ_MORE_SEEDS_$(target)) &&) true

$(BUILD)/libgemmgrade.a: $(call objects_of,$(filter-out %/fuzzer.c,$(wildcard tests/fuzz/*.c)))

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/fuzzer.o $(BUILD)/libgemmgrade.a
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(TEST_LIBS)
