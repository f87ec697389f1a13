# `calibrate` fits the profile's model, which calls no OpenCL.
$(BUILD)/gemm-grader: $(call objects_of,harness/profile/fit.c harness/profile/predict.c)
