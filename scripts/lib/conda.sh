# shellcheck shell=bash disable=SC2154
# Installs toolchains from conda-forge, for what neither apt nor PyPI has. Source common.sh first.

# Its packages record where they are installed, so links are resolved.
conda_root=$(realpath -m "$deps/conda")

has_micromamba() {
    command -v micromamba >/dev/null
}

# conda_install NAME
# Installs the packages of conda-NAME.txt into a folder of that name. A copy of the list there
# records that the installation finished.
conda_install() {
    local list=$root/scripts/lib/conda-$1.txt prefix=$conda_root/$1
    if cmp -s "$list" "$prefix/packages.txt"; then
        return
    fi
    has_micromamba ||
        die "these come from conda-forge, so install micromamba, put it on PATH and run this" \
            "again: $(paste -sd ' ' "$list")"
    say "installing into .deps/conda/$1: $(paste -sd ' ' "$list")"
    rm -rf "$prefix"
    # The wheel takes its licences from these unpacked packages.
    CONDA_PKGS_DIRS=$conda_root/packages quietly micromamba create --yes --prefix "$prefix" \
        --override-channels --channel conda-forge --file "$list" ||
        die "micromamba could not install $list"
    cp "$list" "$prefix/packages.txt"
}
