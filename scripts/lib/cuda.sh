# shellcheck shell=bash disable=SC2154
# Finds the GPU and the CUDA compiler. Source common.sh first.

wheel_toolkit=$deps/cuda/nvidia/cu13

# Prints one field of nvidia-smi's, a line for each GPU; nothing where no driver answers.
query_gpus() {
    local answer
    if answer=$(PATH=$PATH:/usr/lib/wsl/lib nvidia-smi "--query-gpu=$1" --format=csv,noheader 2>/dev/null); then
        grep -E '^[0-9]+\.[0-9]' <<<"$answer" || true
    fi
}

has_gpu() {
    [[ -n $(query_gpus driver_version) ]]
}

# Prints the compute capabilities of the GPUs, such as 86, a line for each, lowest first.
gpu_capabilities() {
    query_gpus compute_cap | tr -d '. ' | sort -nu
}

nvcc_major_version() {
    "$1" --version | sed -n 's/.*release \([0-9]*\).*/\1/p'
}

# Prints the path of an nvcc that can compile C++20, or nothing.
find_nvcc() {
    local candidate
    if [[ -n ${CUDACXX:-} ]]; then
        command -v "$CUDACXX" || die "CUDACXX is '$CUDACXX', which is not a program"
        return
    fi
    for candidate in nvcc /usr/local/cuda/bin/nvcc "$wheel_toolkit/bin/nvcc"; do
        if command -v "$candidate" >/dev/null && [[ $(nvcc_major_version "$candidate") -ge 12 ]]; then
            command -v "$candidate"
            return
        fi
    done
}

# Succeeds if the GPU and its driver can run code from CUDA 13, else says what to do.
gpu_fits_cuda_13() {
    local driver capability
    driver=$(query_gpus driver_version | sed -n 1p)
    capability=$(gpu_capabilities | sed -n '$p')
    if ((${capability:-75} < 75)); then
        say "CUDA 13 does not support this GPU, so Lightwell will use the CPU." \
            "Install a CUDA 12 toolkit, put its nvcc first on PATH and run this again."
        return 1
    elif ((${driver%%.*} < 580)); then
        say "NVIDIA driver $driver is too old for CUDA 13, so Lightwell will use the CPU." \
            "Update the driver to 580 or later, or install a CUDA 12 toolkit and put its nvcc" \
            "first on PATH; then run this again."
        return 1
    fi
}

# supported_architectures NVCC CAPABILITY...
# Prints those that NVCC knows as a CMake list. The last also gets PTX, for later GPUs.
supported_architectures() {
    local known capability list=
    known=$("$1" --list-gpu-code)
    for capability in "${@:2}"; do
        if grep -qx "sm_$capability" <<<"$known"; then
            list+=${list:+-real;}$capability
        fi
    done
    echo "${list:-75}"
}
