# Is CUDA graded truly? Each script says how it works. Only the first target needs no GPU.

CUDA_STUDY = tests/studies/cuda
CUDA_STUDY_OUT = $(BUILD)/cuda-study

.PHONY: study-cuda study-cuda-gpu
study-cuda: $(BUILD)/gemm-harness
	@JOBS=$(JOBS) $(CUDA_STUDY)/verdicts $< cpu $(CUDA_STUDY_OUT)/cpu
	@JOBS=$(JOBS) $(CUDA_STUDY)/speeds check $<

study-cuda-gpu: $(BUILD)/gemm-harness
	@JOBS=$(JOBS) $(CUDA_STUDY)/verdicts $< gpu $(CUDA_STUDY_OUT)/gpu
	@JOBS=$(JOBS) $(CUDA_STUDY)/sanitizer $(CUDA_STUDY_OUT)/sanitizer
	@$(CUDA_STUDY)/timing $< $(CUDA_STUDY_OUT) reference/skeleton.cu \
	    $(addprefix tests/kernels/cuda/,tiled.cu vectors.cu)
