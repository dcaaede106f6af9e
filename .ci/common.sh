# What the scripts in this folder share. They source it, and it takes them to the top of the clone.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
kept=$root/build/ci  # Tools and other platforms' Pythons, which a later run uses again.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Debian's packages that the tests use, apart from the browsers.
for_the_tests=(
    python3-dev gcc g++ git ffmpeg gifsicle golly libstb-dev hugo fonts-dejavu-core libfribidi0
)

# apt_get COMMAND [PACKAGES]
apt_get() {
    local sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -y -qq --no-install-recommends "$@" > /dev/null
}

# run_parts COMMANDS: stops at the first that fails, or else says how long each took.
run_parts() {
    local part started report=
    for part; do
        started=$SECONDS
        echo "== $part, from $started s"
        $part
        report+=$(printf '\n%5d s  %s' $((SECONDS - started)) "$part")
    done
    printf '== All passed%s\n%5d s  in all\n' "$report" $SECONDS
}

# need PROGRAM WHERE_TO_GET_IT
need() {
    command -v "$1" > /dev/null || { echo "error: $0 needs $1 on the PATH: $2" >&2; exit 2; }
}

need_micromamba() {
    need micromamba "it fetches other platforms' Pythons, and is in conda-forge's package of that name"
}

# fetch CONDA_PLATFORM FOLDER PACKAGES
fetch() {
    micromamba create --quiet --yes --log-level error --no-pyc --override-channels -c conda-forge \
        --platform "$1" --prefix "$2" "${@:3}"
}

# fetch_python CONDA_PLATFORM FOLDER [FLAGS]: the oldest Python that we support.
fetch_python() {
    fetch "$@" python=3.11
}

# copy_sources FOLDER [PATHS]: as they are in the working tree, without what was built from them.
copy_sources() {
    mkdir -p "$1"
    git ls-files -z --cached --others --exclude-standard "${@:2}" |
        tar --null --ignore-failed-read -cT - | tar -xC "$1"
    if [ -d ../shared ]; then ln -sfn "$root/../shared" "$1/../shared"; fi
}
