# Is CUDA graded truly? Each script says how it works. Only the first target needs no GPU.

CUDA_STUDY = tests/studies/cuda
CUDA_STUDY_OUT = $(BUILD)/cuda-study

.PHONY: study-cuda study-cuda-gpu
study-cuda: $(BUILD)/gemm-harness
	@JOBS=$(JOBS) $(CUDA_STUDY)/verdicts $< cpu $(CUDA_STUDY_OUT)/cpu
	@$(CUDA_STUDY)/twins

study-cuda-gpu: $(BUILD)/gemm-harness
	@JOBS=$(JOBS) $(CUDA_STUDY)/verdicts $< gpu $(CUDA_STUDY_OUT)/gpu
	@JOBS=$(JOBS) $(CUDA_STUDY)/sanitizer $(CUDA_STUDY_OUT)/sanitizer
	@printf '#define %s %s\n' BM 128 BN 128 BK 16 TM 8 TN 8 AHEAD 1 | \
	    cat - tests/studies/profile/kernels/registers.cu > $(CUDA_STUDY_OUT)/register-block.cu
	@$(CUDA_STUDY)/timing $< $(CUDA_STUDY_OUT) tests/kernels/cuda/tiled.cu \
	    $(CUDA_STUDY_OUT)/register-block.cu
