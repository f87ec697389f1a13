# Studies of the stopwatch, for a quiet machine. tests/studies/timing/study says what each does.

.PHONY: study-repeats study-throughput
study-repeats study-throughput: all
	@sh tests/studies/timing/study $(BUILD) $(@:study-%=%) $(call test_option,--device,DEVICE)
