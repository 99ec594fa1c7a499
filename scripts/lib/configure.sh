# shellcheck shell=bash disable=SC2154
# Configures build folders. Source common.sh first.

# shellcheck source=scripts/lib/cuda.sh
source "$root/scripts/lib/cuda.sh"

# Lets clones share ccache's results, also where they come from precompiled headers.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root}
export CCACHE_SLOPPINESS=${CCACHE_SLOPPINESS:-pch_defines,time_macros}

# cached_value FOLDER NAME
cached_value() {
    sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt" 2>/dev/null || true
}

# is_cached FOLDER NAME=VALUE...
is_cached() {
    local setting
    for setting in "${@:2}"; do
        [[ $(cached_value "$1" "${setting%%=*}") == "${setting#*=}" ]] || return 1
    done
}

# configure FOLDER NAME=VALUE...
# Runs CMake unless the folder has these settings already. Its other settings stay.
configure() {
    local folder=$1 settings=("${@:2}") options=() name
    if command -v ccache >/dev/null; then
        settings+=(CMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache)
    fi
    for name in LIGHTWELL_WARNINGS_AS_ERRORS LIGHTWELL_UNITY; do
        [[ -z ${!name:-} ]] || settings=("$name=${!name}" "${settings[@]}")
    done
    if ! is_current "$folder"; then
        # A new folder needs no test library until a script asks for the tests.
        options=(--fresh -G Ninja -DLIGHTWELL_BUILD_TESTS=OFF)
    elif [[ -f $folder/build.ninja && ! -e $folder/configuring ]] &&
        is_cached "$folder" "${settings[@]}"; then
        return
    fi
    mkdir -p "$folder"
    touch "$folder/configuring"
    cmake -S "$root" -B "$folder" --no-warn-unused-cli "${options[@]}" "${settings[@]/#/-D}" &&
        rm "$folder/configuring"
}

# Fails for a folder that is new, was moved or has another generator.
is_current() {
    is_cached "$1" CMAKE_GENERATOR=Ninja &&
        [[ $(cached_value "$1" CMAKE_HOME_DIRECTORY) -ef $root ]]
}

# configure_main [--release] NAME=VALUE...
# Configures build/ for this machine's GPUs, or with --release for all common ones.
configure_main() {
    local folder=$root/build nvcc previous capabilities architectures objection
    if [[ ${1:-} == --release ]]; then
        capabilities=(70 75 80 86 89 90 100 110 120)
        shift
    else
        mapfile -t capabilities < <(gpu_capabilities)
    fi

    # From scratch, a unity build takes half the time.
    is_current "$folder" || set -- "LIGHTWELL_UNITY=${LIGHTWELL_UNITY:-ON}" "$@"

    nvcc=$(find_nvcc)
    previous=$(cached_value "$folder" CMAKE_CUDA_COMPILER)
    if [[ $previous == /* && ! $previous -ef $nvcc ]]; then
        # CMake cannot change a folder's compiler.
        rm "$folder/CMakeCache.txt"
    elif [[ $previous == /* ]]; then
        nvcc=$previous
    fi
    if [[ -n $nvcc ]]; then
        objection=$(nvcc_objection "$nvcc")
        [[ -z $objection ]] || say "this build will not use the GPU: $objection"
        architectures=${CUDAARCHS:-$(supported_architectures "$nvcc" "${capabilities[@]}")}
        set -- "$@" "CMAKE_CUDA_COMPILER=$nvcc" "CMAKE_CUDA_ARCHITECTURES=$architectures"
    fi
    configure "$folder" "$@"
}
