# make study-loop OLD=path/to/an/older/checkout [KERNELS='...'] [ROUNDS=3]
# Compares the time from an edit to the end of `make test` with that of an older, built checkout.

.PHONY: study-loop
study-loop: $(BUILD)/gemm-harness
	@bash tests/studies/loop/study $(call quoted,$(OLD)) $(or $(ROUNDS),3) $(KERNELS)
