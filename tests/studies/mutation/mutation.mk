# Are small faults caught, and right kernels passed? Each study's .c file says how it works. They
# take many minutes, so `make check` leaves them out.

MUTATION_SEED ?= 1
# opencl or cuda, to take only the kernels in that language.
MUTATION_LANGUAGE ?=
MUTATION = tests/studies/mutation

.PHONY: mutation-study right-study
mutation-study right-study: %-study: $(BUILD)/gemm-harness $(BUILD)/$(MUTATION)/%_study
	@mkdir -p $(BUILD)/mutants
	$(BUILD)/$(MUTATION)/$*_study $(BUILD)/gemm-harness $(BUILD)/mutants $(MUTATION_SEED) $(JOBS) \
	    $(MUTATION_LANGUAGE)

$(BUILD)/$(MUTATION)/mutation_study $(BUILD)/$(MUTATION)/right_study: \
    $(BUILD)/%: $(BUILD)/obj/%.o $(call objects_of,$(filter-out %_study.c,$(wildcard $(MUTATION)/*.c))) \
    $(COMMON_OBJECTS) $(call objects_of,harness/source/token.c)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS)
