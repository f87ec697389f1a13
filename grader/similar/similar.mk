# `similar` reads code with the harness's own preprocessor, which calls no OpenCL.
$(BUILD)/gemm-grader: $(call objects_below,harness/source harness/plan)
