# shellcheck shell=bash disable=SC2154
# Finds the GPU and the CUDA compiler. Source common.sh first.

# shellcheck source=scripts/lib/conda.sh
source "$root/scripts/lib/conda.sh"

# PyPI has a compiler only from CUDA 13 on.
cuda_13_toolkit=$deps/cuda/nvidia/cu13
cuda_12_toolkit=$conda_root/cuda-12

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

# gpu_objection MAJOR-VERSION
# Prints why this machine's GPU cannot run code from that CUDA; nothing if it can, or there is none.
gpu_objection() {
    local driver capability oldest_driver=525 oldest_capability=70
    (($1 < 13)) || oldest_driver=580 oldest_capability=75
    driver=$(query_gpus driver_version | sed -n 1p)
    capability=$(gpu_capabilities | sed -n '$p')
    if ((${capability:-$oldest_capability} < oldest_capability)); then
        echo "with CUDA $1, Lightwell needs compute capability" \
            "${oldest_capability%?}.${oldest_capability: -1}, and this GPU has" \
            "${capability%?}.${capability: -1}"
    elif [[ -n $driver ]] && ((${driver%%.*} < oldest_driver)); then
        echo "CUDA $1 needs NVIDIA driver $oldest_driver or later, and this one is $driver"
    fi
}

# nvcc_objection NVCC
nvcc_objection() {
    gpu_objection "$(nvcc_major_version "$1")"
}

# Prints the path of an nvcc that can compile C++20, or nothing. It prefers one that suits the GPU.
find_nvcc() {
    local candidate unsuitable=
    if [[ -n ${CUDACXX:-} ]]; then
        command -v "$CUDACXX" || die "CUDACXX is '$CUDACXX', which is not a program"
        return
    fi
    for candidate in nvcc {/usr/local/cuda,"$cuda_13_toolkit","$cuda_12_toolkit"}/bin/nvcc; do
        if candidate=$(command -v "$candidate") && [[ $(nvcc_major_version "$candidate") -ge 12 ]]; then
            if [[ -z $(nvcc_objection "$candidate") ]]; then
                echo "$candidate"
                return
            fi
            unsuitable=${unsuitable:-$candidate}
        fi
    done
    echo "$unsuitable"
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
