# Builds gemm-bench, which is not installed. It looks for the peer libraries when it runs.

BENCH_OBJECTS = $(call objects_of,$(filter-out %/main.c,$(wildcard reference/bench/*.c)))
BENCH_OPTIONS = --harness $(BUILD)/gemm-harness --out $(BUILD)/$@ $(call test_option,--device,DEVICE) \
    $(call test_option,--shape,SHAPE) $(call test_option,--assignment,ASSIGNMENT)

.PHONY: bench tune

bench: $(BUILD)/gemm-bench $(BUILD)/gemm-harness
	@$(BUILD)/gemm-bench compare $(BENCH_OPTIONS) $(call test_option,--only,ONLY)

tune: $(BUILD)/gemm-bench $(BUILD)/gemm-harness
	@$(BUILD)/gemm-bench tune $(BENCH_OPTIONS) $(call test_option,--kernel,KERNEL)

$(BUILD)/gemm-bench: $(call objects_of,reference/bench/main.c grader/base/child.c) $(BENCH_OBJECTS) \
    $(HARNESS_OBJECTS) $(COMMON_OBJECTS)
	@echo "  LINK  $@" >&2
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell pkg-config --libs glib-2.0) $(HARNESS_LIBS) -ldl

$(BUILD)/obj/reference/%.o: PART_FLAGS = $(HARNESS_CPPFLAGS) $(GRADER_CPPFLAGS)
$(BUILD)/libgemmgrade.a: $(BENCH_OBJECTS)
check check-e2e: $(BUILD)/gemm-bench
