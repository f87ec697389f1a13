# Is the profile right? `study` says how it works. `make check` tries a few of its kernels.

PROFILE_STUDY = tests/studies/profile

.PHONY: study-profile measure-profile
study-profile: $(BUILD)/gemm-harness $(BUILD)/$(PROFILE_STUDY)/judge
	@sh $(PROFILE_STUDY)/study check $(BUILD) $(JOBS)

measure-profile: $(BUILD)/gemm-harness $(BUILD)/$(PROFILE_STUDY)/stopwatch
	@sh $(PROFILE_STUDY)/study measure $(BUILD) $(JOBS)

$(BUILD)/$(PROFILE_STUDY)/stopwatch: $(BUILD)/obj/$(PROFILE_STUDY)/stopwatch.o
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(OPENCL_LIBS) -lm

$(BUILD)/tests/e2e/profile_test: | $(BUILD)/$(PROFILE_STUDY)/judge

$(BUILD)/$(PROFILE_STUDY)/judge: $(COMMON_OBJECTS) \
    $(call objects_of,$(PROFILE_STUDY)/judge.c harness/profile/fit.c harness/profile/predict.c)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell pkg-config --libs glib-2.0) $(COMMON_LIBS)
