# A harness for tests, whose table of back ends holds only a fake GPU.

FAKE_HARNESS = $(BUILD)/tests/fake-harness

$(FAKE_HARNESS): $(call objects_of,tests/fake/back_end.c) $(HARNESS_MAIN) $(COMMON_OBJECTS) \
    $(filter-out %/back_ends.o,$(HARNESS_OBJECTS))
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(HARNESS_LIBS)

$(BUILD)/tests/e2e/fake_gpu_test: | $(FAKE_HARNESS)

# A worker may load libraries only from a folder that is named lib.
FAKE_CUDA_DRIVER = $(BUILD)/tests/fake/lib/libcuda.so.1

$(FAKE_CUDA_DRIVER): tests/fake/libcuda.c harness/worker/cuda/gpu/driver.h
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_CPPFLAGS) -std=c11 -O1 -shared -fPIC -o $@ $<

$(BUILD)/tests/e2e/cuda_test: | $(FAKE_CUDA_DRIVER)
