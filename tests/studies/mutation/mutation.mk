# Are small faults caught? study.c says how it works. It takes minutes, so `make check` leaves it out.

MUTATION_SEED ?= 1

.PHONY: mutation-study
mutation-study: $(BUILD)/gemm-harness $(BUILD)/tests/studies/mutation/study
	@mkdir -p $(BUILD)/mutants
	$(BUILD)/tests/studies/mutation/study $(BUILD)/gemm-harness $(BUILD)/mutants $(MUTATION_SEED) $(JOBS)

$(BUILD)/tests/studies/mutation/study: $(COMMON_OBJECTS) \
    $(call objects_of,$(wildcard tests/studies/mutation/*.c) harness/source/token.c)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS)
