# Each NAME_test.c under tests/unit and tests/e2e is one Check program, run from the top of the tree.

TEST_CPPFLAGS = -DBUILD_FOLDER=\"$(BUILD)\"
TEST_LIBS = $(shell pkg-config --libs check) $(GRADER_LIBS) $(HARNESS_LIBS)
programs_in = $(patsubst %.c,$(BUILD)/%,$(wildcard $(1)/*_test.c))
UNIT_TESTS = $(call programs_in,tests/unit)
E2E_TESTS = $(call programs_in,tests/e2e)
# For use while working: the unit suites, and the end-to-end ones that build few kernels or none.
QUICK_TESTS = $(filter $(addprefix %/,grade_faults_test sheets_test upload_test board_rules_test), \
    $(E2E_TESTS)) $(UNIT_TESTS)
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: check check-quick check-unit check-e2e check-sanitized
.SECONDARY: $(patsubst $(BUILD)/%,$(BUILD)/obj/%.o,$(UNIT_TESTS) $(E2E_TESTS))

check:
	@$(MAKE) --no-print-directory -j$(JOBS) all $(UNIT_TESTS) $(E2E_TESTS)
	@sh tests/run-suites $(JOBS) $(E2E_TESTS) $(UNIT_TESTS)

check-quick:
	@$(MAKE) --no-print-directory -j$(JOBS) all $(QUICK_TESTS)
	@sh tests/run-suites $(JOBS) $(QUICK_TESTS)

check-unit: $(UNIT_TESTS)
	@sh tests/run-suites $(JOBS) $(UNIT_TESTS)

check-e2e: all $(E2E_TESTS)
	@sh tests/run-suites $(JOBS) $(E2E_TESTS)

check-sanitized: $(BUILD)/obj/tests/sanitizer_options.o
	@CK_TIMEOUT_MULTIPLIER=3 $(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized \
	    CFLAGS='$(SANITIZE)' LDFLAGS='$(LDFLAGS) $<' check

$(BUILD)/obj/tests/%.o: PART_FLAGS = $(HARNESS_CPPFLAGS) $(GRADER_CPPFLAGS) $(TEST_CPPFLAGS)
$(BUILD)/obj/tests/%.o: WARNINGS = -Wall

# An archive, so that a test takes only the parts that it uses.
$(BUILD)/libgemmgrade.a: $(COMMON_OBJECTS) $(HARNESS_OBJECTS) $(GRADER_OBJECTS) \
    $(call objects_of,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libgemmgrade.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS)
