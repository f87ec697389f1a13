# Studies of the stopwatch and of grading, for a quiet machine. Each script says what it does.

.PHONY: study-repeats study-throughput
study-repeats: all
	@sh tests/studies/timing/repeats $(BUILD) $(call quoted,$(FILE)) \
	    $(call test_option,--device,DEVICE)

study-throughput: all
	@bash tests/studies/timing/throughput $(BUILD) $(call quoted,$(or $(CLASS),mixed failing)) \
	    $(call quoted,$(or $(SIZE),60)) $(call test_option,--device,DEVICE) \
	    $(call test_option,--jobs,JOBS)
