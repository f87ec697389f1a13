# gemmgrade. README.md says what each target is for; longer rules sit beside what they build.

all: harness grader
.PHONY: all deps lint format clean

include harness/harness.mk
include grader/grader.mk
include tests/tests.mk
include $(call files_below,$(wildcard tests/* grader/* reference/*),%.mk)

# `make deps check` must not start compiling before the packages are there, even under -j.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

deps:
	@sh .ci/install-packages $(MAKECMDGOALS)

LINT_FILES ?= $(shell find harness grader reference tests -name '*.[ch]' -o -name '*.[ch]pp' \
    -o -name '*.cc' -o -name '*.cuh' | sort)
LINT_SOURCES = $(filter %.c,$(LINT_FILES))
LINT_FLAGS = $(PROJECT_CPPFLAGS) $(HARNESS_CPPFLAGS) $(GRADER_CPPFLAGS) $(TEST_CPPFLAGS) -std=c11 -fopenmp-simd
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

lint:
	@echo clang-format
	@clang-format --dry-run --Werror $(LINT_FILES)
	@echo includes
	@sh tests/check-includes $(filter %.c %.h,$(LINT_FILES))
	@for compiler in gcc clang; do \
	    echo "$$compiler $(WARNINGS) -Werror"; \
	    echo $(filter-out tests/%,$(LINT_SOURCES)) | xargs -r -n 16 -P $(JOBS) \
	        $$compiler $(LINT_FLAGS) $(WARNINGS) -Werror -fsyntax-only || exit 1; \
	done
	@echo clang-tidy
	@echo $(LINT_SOURCES) | xargs -r -P $(JOBS) -n 1 sh -c \
	    'clang-tidy --quiet "$$0" -- $(LINT_FLAGS) -fno-caret-diagnostics'
	@for source in $(filter $(RECORDER_SOURCES),$(LINT_FILES)); do \
	    for compiler in g++ clang++; do \
	        $$compiler $(RECORDER_FLAGS) -Werror -fsyntax-only $$source || exit 1; \
	    done; \
	    clang-tidy --quiet $$source -- $(RECORDER_FLAGS) -fno-caret-diagnostics || exit 1; \
	done

format:
	clang-format -i $(LINT_FILES)

clean:
	rm -rf $(BUILD)
