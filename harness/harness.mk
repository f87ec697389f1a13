# Builds gemm-harness and runs it. A student's Makefile is this file and nothing more.

# Searching make's built-in rules would add a quarter of a second to each `make test`.
MAKEFLAGS += --no-builtin-rules

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion
PROJECT_CPPFLAGS = -I. -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE
ASSIGNMENT_BUILT_IN ?= reference/assignment.json
COMPILE = $(CC) $(PROJECT_CPPFLAGS) $(PART_FLAGS) $(CPPFLAGS) -std=c11 $(WARNINGS) $(CFLAGS) -MMD -MP

# These are expanded late, so that `make deps` can install what they look for.
HAVE_SECCOMP = $(eval HAVE_SECCOMP := $$(shell $(CC) $(CPPFLAGS) -E -include seccomp.h -x c /dev/null \
    >/dev/null 2>&1 && echo yes))$(HAVE_SECCOMP)
HARNESS_CPPFLAGS = -DCL_TARGET_OPENCL_VERSION=120 $(if $(HAVE_SECCOMP),-DHAVE_SECCOMP)
ifeq ($(shell uname -s),Darwin)
OPENCL_LIBS ?= -framework OpenCL -liconv
else
OPENCL_LIBS ?= -lOpenCL
endif
COMMON_LIBS = -lcjson -lm -pthread
HARNESS_LIBS = $(OPENCL_LIBS) $(if $(HAVE_SECCOMP),-lseccomp) -ldl $(COMMON_LIBS)

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
# The files below these folders, at any depth, that match a pattern such as %.c.
files_below = $(foreach entry,$(wildcard $(addsuffix /*,$(1))),$(filter $(2),$(entry)) \
    $(call files_below,$(entry),$(2)))
objects_below = $(call objects_of,$(call files_below,$(1),%.c))

# A command that prints a file as a C string, by which the file is built into the harness.
c_string_of = { od -An -v -to1 $(1) | sed 's/  */\\/g; s/\\$$//; s/.*/"&"/'; echo '""'; }

# The first rule is what a bare `make` builds.
harness: $(BUILD)/gemm-harness
include harness/profile/recorder/recorder.mk
include harness/worker/cuda/runtime/runtime.mk

COMMON_OBJECTS := $(call objects_below,harness/base harness/model harness/report) \
    $(BUILD)/obj/default_assignment.o
HARNESS_OBJECTS := $(RECORDER_IMAGE) $(CUDA_RUNTIME_TEXT) \
    $(filter-out $(COMMON_OBJECTS),$(call objects_below,$(wildcard harness/*)))
HARNESS_MAIN = $(call objects_of,$(wildcard harness/*.c))

.PHONY: harness test profile submit
.DELETE_ON_ERROR:

$(BUILD)/gemm-harness: $(HARNESS_MAIN) $(HARNESS_OBJECTS) $(COMMON_OBJECTS)
	@echo "  LINK  $@" >&2
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(HARNESS_LIBS)

$(BUILD)/obj/harness/%.o: PART_FLAGS = $(HARNESS_CPPFLAGS)
# Drawing and checking matrices must not be the cost of grading.
$(BUILD)/obj/harness/check/%.o: PART_FLAGS = -ftree-vectorize -fopenmp-simd -ffp-contract=fast

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/obj/default_assignment.o: $(ASSIGNMENT_BUILT_IN)
	@mkdir -p $(@D)
	@{ echo 'const char default_assignment_text[] ='; $(call c_string_of,$<); echo ';'; } > $(@:.o=.c)
	@$(COMPILE) -c -o $@ $(@:.o=.c)

# These goals leave the building to a make of their own.
ifneq ($(filter-out test profile submit,$(or $(MAKECMDGOALS),harness)),)
-include $(call files_below,$(BUILD)/obj,%.d)
endif

KERNEL ?= submissions/mine
quoted = '$(subst ','\'',$(1))'
# Only the command line sets these: a shell may have a DEVICE or a GROUP of its own.
test_option = $(if $(filter command,$(origin $(2))),$(1) $(call quoted,$($(2))))
HARNESS_QUIETLY = --no-print-directory -s $(if $(findstring -j,$(MAKEFLAGS)),,-j4) harness

test:
	@$(MAKE) $(HARNESS_QUIETLY)
	@GEMMGRADE_VIA_MAKE=1 $(BUILD)/gemm-harness test $(call quoted,$(KERNEL)) \
	    $(call test_option,--device,DEVICE) $(call test_option,--shape,SHAPE) \
	    $(call test_option,--group,GROUP) $(call test_option,--seed,SEED) \
	    $(call test_option,--assignment,ASSIGNMENT) $(call test_option,--json,JSON)

profile:
	@$(MAKE) $(HARNESS_QUIETLY)
	@$(BUILD)/gemm-harness profile $(call quoted,$(KERNEL)) $(call test_option,--shape,SHAPE) \
	    $(call test_option,--device,DEVICE) $(call test_option,--assignment,ASSIGNMENT) \
	    $(call test_option,--json,JSON)

submit:
	@$(MAKE) $(HARNESS_QUIETLY)
	@$(BUILD)/gemm-harness submit $(call quoted,$(KERNEL)) \
	    $(call test_option,--assignment,ASSIGNMENT) $(call test_option,--json,JSON)
