# Builds the autograder's two programs, and puts them where an unprivileged user can run them.
.DEFAULT_GOAL := install
include harness/harness.mk

$(BUILD)/gemm-gradescope: $(call objects_of,$(wildcard gradescope/*.c)) $(COMMON_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COMMON_LIBS)

.PHONY: install
install: $(BUILD)/gemm-harness $(BUILD)/gemm-gradescope
	install -d -m 755 ../gemmgrade
	install -m 755 $^ ../gemmgrade
