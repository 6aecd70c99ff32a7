# Sourced by the other scripts. Sets $root and $venv, and defines `prepare EXTRA...`, which brings
# .venv up to date with this clone and those extras. It removes no package.
root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv
records=$venv/vcgrowth

fail() {
    echo "$1"
    exit 1
}

create_environment() {
    # The commands in .venv hold its path, so a clone that has moved needs a new one.
    if [ -s "$records/home" ] && [ "$(cat "$records/home")" != "$root" ]; then rm -rf "$venv"; fi
    for python in ${PYTHON:+"$PYTHON"} python3 python python3.14 python3.13 python3.12 python3.11; do
        [ -x "$venv/bin/python" ] && break
        "$python" -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
        echo "Setting up .venv. This takes about a minute, once."
        "$python" -m venv --clear --without-pip "$venv"
    done
    [ -x "$venv/bin/python" ] ||
        fail "vcgrowth needs Python 3.11 or later. Put it on the PATH, or set PYTHON to it."
    mkdir -p "$records"
    printf %s "$root" >"$records/home"
}

install_packages() {
    uv=$(command -v uv) || uv=$venv/bin/uv
    if ! "$uv" --version >/dev/null 2>&1; then
        "$venv/bin/python" -m ensurepip >/dev/null &&
            "$venv/bin/python" -m pip install -q --disable-pip-version-check --force-reinstall uv ||
            fail "pip could not install uv. Put uv on the PATH."
    fi
    # uv reads none of pip's settings, so hand on a mirror, and trust the system's certificates.
    index=${PIP_INDEX_URL:-$("$venv/bin/python" -m pip config list 2>/dev/null |
        sed -n "s/^[a-z]*\.index-url='\(.*\)'$/\1/p" | tail -n 1)}
    [ -z "$index" ] || export UV_DEFAULT_INDEX="${UV_DEFAULT_INDEX:-${UV_INDEX_URL:-$index}}"
    UV_SYSTEM_CERTS=1 "$uv" pip install --quiet --python "$venv/bin/python" "$@"
}

# What a build depends on, and what it makes.
build_state() {
    find csrc src -type f \( -name '*.[ch]' -o -name '*.pyx' -o -name '*.px[di]' \) -exec cksum {} +
    find src -name '*.so'
}

prepare() (
    cd "$root"
    # Standard input and output belong to the command that follows. Scripts take turns.
    exec </dev/null >&2 9<scripts/environment.sh
    if command -v flock >/dev/null; then flock 9; fi
    create_environment

    settings=$(cksum pyproject.toml setup.py)
    for extra in "" "$@"; do
        [ "$(cat "$records/packages-$extra" 2>/dev/null)" != "$settings" ] || continue
        echo "Installing ${extra:+the extra }${extra:-the dependencies}"
        # An installation that broke off may have left half a package.
        [ -e "$records/installing" ] && again=--reinstall || again=
        touch "$records/installing"
        # The build's own requirements stay in .venv, where later builds start quickly.
        "$venv/bin/python" -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["build-system"]["requires"], sep="\n")' <pyproject.toml |
            install_packages -r - -r pyproject.toml $again ${extra:+--extra "$extra"} ||
            fail "uv could not install the packages."
        rm "$records/installing"
        echo "$settings" >"$records/packages-$extra"
    done

    state=$(build_state)
    installed=$(cat "$records/editable" 2>/dev/null) && [ -x "$venv/bin/vcgrowth" ] || installed=
    [ "$installed$(cat "$records/built" 2>/dev/null)" != "$settings$state" ] || return 0
    echo "Compiling the kernels"
    # Compiled kernels are kept, unless the last build was killed and may have left half of one.
    [ -e "$records/built" ] || rm -rf "$records/lib" build/cython
    rm -f "$records/built"
    # Cython does not notice that its settings have changed.
    [ ! -d build/cython ] || find build/cython -name '*.c' ! -newer setup.py -delete
    printf '[build_ext]\nbuild_lib = .venv/vcgrowth/lib\n' >"$records/build.cfg"
    export DIST_EXTRA_CONFIG="$records/build.cfg"
    if [ "$installed" = "$settings" ]; then
        "$venv/bin/python" setup.py --quiet build_ext --inplace
    else
        install_packages --no-build-isolation --no-deps --reinstall --editable .
    fi || {
        [ $? -gt 128 ] || touch "$records/built"
        fail "The build failed. It needs a C compiler and Python's headers."
    }
    echo "$settings" >"$records/editable"
    # The sources as they were before the build, in case one was edited during it.
    { echo "$state" | grep -v '\.so$'; find src -name '*.so'; } >"$records/built"
)
