# The recorder is compiled as a plugin for Oclgrind, and its bytes are put into the harness. With no
# C++ compiler or no headers for Oclgrind there are no bytes, and the harness says what to install.

RECORDER = harness/profile/recorder
RECORDER_SOURCES = $(wildcard $(RECORDER)/*.cpp)
RECORDER_FLAGS = -I. -std=c++17 -fno-rtti $(WARNINGS) -Wno-unused-parameter
HAVE_RECORDER := $(shell echo | $(CXX) $(CPPFLAGS) -M -include oclgrind/Plugin.h -x c++ - \
    >/dev/null 2>&1 && echo yes)
RECORDER_IMAGE = $(BUILD)/obj/recorder_$(if $(HAVE_RECORDER),image,absent).o

# Its symbols are found in the Oclgrind that loads it. If it does not compile against this machine's
# Oclgrind, it is left empty, so that the student loses only the profile.
$(BUILD)/obj/recorder.so: $(wildcard $(RECORDER)/*.?pp) harness/profile/record_format.h
	@mkdir -p $(@D)
	@$(CXX) $(RECORDER_FLAGS) $(CPPFLAGS) -O1 -fPIC -shared -s -o $@ $(RECORDER_SOURCES) \
	    $(if $(filter Darwin,$(shell uname -s)),-undefined dynamic_lookup) || \
	    { echo "warning: the harness is built without its recorder" >&2; : > $@; }

$(BUILD)/obj/recorder_image.o: $(BUILD)/obj/recorder.so
$(RECORDER_IMAGE):
	@mkdir -p $(@D)
	@rm -f $(BUILD)/obj/recorder_image.o $(BUILD)/obj/recorder_absent.o
	@{ echo '#include "harness/profile/recorder_image.h"'; \
	   echo 'const unsigned char recorder_image[] ='; $(call c_string_of,$(or $<,/dev/null)); echo ';'; \
	   echo 'const size_t recorder_image_size = sizeof recorder_image - 1;'; } > $(@:.o=.c)
	@$(COMPILE) -c -o $@ $(@:.o=.c)
