# Builds gemm-grader. It shares the harness's pure parts and never links OpenCL.

GRADER_PACKAGES = glib-2.0 libarchive libsodium yaml-0.1 libcurl libmicrohttpd sqlite3
GRADER_CPPFLAGS = $(eval GRADER_CPPFLAGS := $$(patsubst -I%,-isystem %,$$(shell \
    pkg-config --cflags $(GRADER_PACKAGES))))$(GRADER_CPPFLAGS)
GRADER_LIBS = $(shell pkg-config --libs $(GRADER_PACKAGES)) -lcsv $(COMMON_LIBS)
ASSET_FILES := $(shell find grader -path '*/assets/*' -type f)
GRADER_OBJECTS := $(BUILD)/obj/builtin_files.o \
    $(call objects_of,$(filter-out grader/main.c $(ASSET_FILES),$(call files_below,grader,%.c)))

# The reference kernels, what a handout is made of, and every file in a folder named assets.
BUILTIN_FILES := $(sort $(wildcard reference/*.json reference/skeleton.*) docs/student.md docs/launch.md docs/cuda.md \
    $(shell find harness reference/ladder reference/baseline -type f ! -name '.*') $(ASSET_FILES))

.PHONY: grader
grader: $(BUILD)/gemm-grader

$(BUILD)/gemm-grader: $(BUILD)/obj/grader/main.o $(GRADER_OBJECTS) $(COMMON_OBJECTS)
	@echo "  LINK  $@" >&2
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(GRADER_LIBS)

$(BUILD)/obj/grader/%.o: PART_FLAGS = $(GRADER_CPPFLAGS)

$(BUILD)/obj/builtin_files.o: grader/base/embed.sh grader/base/builtin.h $(BUILTIN_FILES)
	@mkdir -p $(@D)
	@sh grader/base/embed.sh $(BUILTIN_FILES) > $(@:.o=.c)
	@$(COMPILE) -c -o $@ $(@:.o=.c)
