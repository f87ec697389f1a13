# The server under wrk, while uploads go on. It measures speed, so it is no part of `make check`.

.PHONY: load-test
load-test: grader $(BUILD)/tests/load/board_load
	@$(BUILD)/tests/load/board_load
