# How often `similar` puts copies first, and how long it and `report` take for 2,000 submissions.

.PHONY: bench-review
bench-review: all $(BUILD)/tests/review/bench
	@$(BUILD)/tests/review/bench
