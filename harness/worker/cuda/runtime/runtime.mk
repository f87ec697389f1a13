# The files in this folder are put into the harness as text: see ../runtime_files.h.

CUDA_RUNTIME = harness/worker/cuda/runtime
CUDA_RUNTIME_FILES = $(wildcard $(addprefix $(CUDA_RUNTIME)/*.,h cuh cc))
CUDA_RUNTIME_TEXT = $(BUILD)/obj/cuda_runtime_files.o

$(CUDA_RUNTIME_TEXT): $(CUDA_RUNTIME_FILES)
	@mkdir -p $(@D)
	@{ echo '#include "harness/worker/cuda/runtime_files.h"'; \
	   echo 'const struct runtime_file cuda_runtime_files[] = {'; \
	   for file in $(notdir $(CUDA_RUNTIME_FILES)); do \
	       echo "{\"$$file\","; $(call c_string_of,$(CUDA_RUNTIME)/$$file); echo '},'; \
	   done; echo '{0}};'; } > $(@:.o=.c)
	@$(COMPILE) -c -o $@ $(@:.o=.c)
