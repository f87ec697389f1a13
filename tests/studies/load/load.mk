# The server under wrk, while uploads go on. It measures speed, so it is no part of `make check`.

.PHONY: load-test
load-test: grader $(BUILD)/tests/studies/load/board_load
	@$(BUILD)/tests/studies/load/board_load
