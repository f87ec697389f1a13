# A harness for tests, whose table of back ends holds only a fake GPU.

FAKE_HARNESS = $(BUILD)/tests/fake-harness

$(FAKE_HARNESS): $(call objects_of,tests/fake/back_end.c) $(HARNESS_MAIN) $(COMMON_OBJECTS) \
    $(filter-out %/back_ends.o,$(HARNESS_OBJECTS))
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(HARNESS_LIBS)

$(BUILD)/tests/e2e/fake_gpu_test: | $(FAKE_HARNESS)
