# A deadline night against the real server and workers, on loopback. It takes about two minutes.

RUSH_OBJECTS = $(call objects_of,$(wildcard tests/studies/rush/*.c))

.PHONY: rush-study
rush-study: grader $(BUILD)/rush-study
	@$(BUILD)/rush-study

$(BUILD)/rush-study: $(RUSH_OBJECTS) $(BUILD)/libgemmgrade.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS)
