# How often `similar` puts copies first, and how long it and `report` take for 2,000 submissions.

.PHONY: bench-review
bench-review: all $(BUILD)/tests/studies/review/bench
	@$(BUILD)/tests/studies/review/bench
