# Studies of `grade` that are too long for `make check`. tests/studies/runs/study says what each does.

.PHONY: study-kill study-disk study-scale
study-kill study-disk study-scale: all
	@sh tests/studies/runs/study $(BUILD) $(@:study-%=%)
