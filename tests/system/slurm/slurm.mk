# `make check-slurm`: grade --slurm, and a worker, on a real Slurm of one node, which it installs,
# starts and stops.

.PHONY: check-slurm
check-slurm:
	@sh .ci/install-packages check-slurm
	@$(MAKE) --no-print-directory -j$(JOBS) all $(BUILD)/tests/system/slurm/slurm_test
	@CK_TIMEOUT_MULTIPLIER=3 sh tests/system/slurm/with-cluster $(BUILD)/tests/system/slurm/slurm_test
