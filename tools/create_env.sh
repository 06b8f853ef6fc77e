#!/bin/sh
# Create or update the conda environment of environment.yml in the folder $1.
set -eu
prefix=$1

if [ -d "$prefix/conda-meta" ]; then action=update; else action=create; fi

if command -v micromamba >/dev/null; then
    [ "$action" = create ] || action=install
    micromamba "$action" --yes --quiet --prefix "$prefix" --file environment.yml
elif tool=$(command -v mamba || command -v conda); then
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$tool" env "$action" --quiet --prefix "$prefix" --file environment.yml
else
    echo "No conda tool is on PATH; using py-rattler from PyPI." >&2
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    python3 -m venv "$scratch"
    "$scratch/bin/python" -m pip install --quiet 'py-rattler>=0.15,<1' pyyaml
    "$scratch/bin/python" tools/rattler_env.py environment.yml "$prefix"
fi
