# `make demo`: the whole path on the sample class, from kernels to a leaderboard on loopback.

.PHONY: demo
demo:
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@sh grader/course/demo.sh $(BUILD) $(call test_option,--device,DEVICE)
