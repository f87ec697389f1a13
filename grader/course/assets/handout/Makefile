# `make test` builds the harness and tests the kernel in submissions/mine. README.md has the rest.
.DEFAULT_GOAL := harness
include harness/harness.mk

.PHONY: clean
clean:
	rm -rf $(BUILD)
