#!/bin/sh
# Gradescope runs this once, as root, to build the autograder's image.
set -eu
export DEBIAN_FRONTEND=noninteractive
apt-get -qq update
apt-get -qq -y install --no-install-recommends gcc g++ make libc6-dev libcjson-dev libseccomp-dev \
    ocl-icd-opencl-dev pocl-opencl-icd oclgrind liboclgrind-dev util-linux
make -C "$(dirname "$0")"
"$(dirname "$0")/../gemmgrade/gemm-harness" devices
