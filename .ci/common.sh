# What the scripts in this folder share. They source it, and it takes them to the top of the clone.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
kept=$root/build/ci  # Tools and other platforms' Pythons, which a later run uses again.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# need PROGRAM WHERE_TO_GET_IT
need() {
    command -v "$1" > /dev/null || { echo "error: $0 needs $1 on the PATH: $2" >&2; exit 2; }
}

need_micromamba() {
    need micromamba "it fetches other platforms' Pythons, and is in conda-forge's package of that name"
}

# fetch_python CONDA_PLATFORM FOLDER [FLAGS]: the oldest Python that we support.
fetch_python() {
    micromamba create --quiet --yes --log-level error --no-pyc --override-channels -c conda-forge \
        --platform "$1" --prefix "$2" "${@:3}" python=3.11
}

# copy_sources FOLDER [PATHS]: as they are in the working tree, without what was built from them.
copy_sources() {
    mkdir -p "$1"
    git ls-files -z --cached --others --exclude-standard "${@:2}" |
        tar --null --ignore-failed-read -cT - | tar -xC "$1"
    if [ -d ../shared ]; then ln -sfn "$root/../shared" "$1/../shared"; fi
}
