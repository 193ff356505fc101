# shellcheck shell=bash disable=SC2034
# What the scripts in this folder share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
version=$(sed -n 's/^project(tiller VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")

BUILD_PACKAGES=(g++ cmake ninja-build ccache esbuild python3 libboost1.81-dev nlohmann-json3-dev libcurl4-openssl-dev
  libpng-dev libturbojpeg0-dev libcli11-dev libfmt-dev libsqlite3-dev libpugixml-dev libminizip-dev zlib1g-dev libssl-dev
  libcmark-gfm-dev libutf8proc-dev)
WINDOWS_PACKAGES=(g++-mingw-w64-x86-64-posix cmake ninja-build ccache esbuild python3 zip)
BROWSER_PACKAGES=(chromium-headless-shell fonts-liberation)
TEST_PACKAGES=(firefox-esr libgtest-dev libgmock-dev librapidcheck-dev python3-venv openssl)

say() { echo "tiller: $*" >&2; }

# Runs a command, and says how long it took.
stage() {
  local began=$SECONDS
  "${@:2}"
  say "$1: $((SECONDS - began)) s"
}

# Installs those of the Debian packages that are missing, saying so.
install_packages() {
  local missing=() package sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian, so nothing is installed; the build needs the like of: ${missing[*]}"
    return 0
  fi
  say "installing ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_browser() {
  [[ -n ${TILLER_BROWSER_PATH:-} ]] || install_packages "${BROWSER_PACKAGES[@]}"
}

install_npm() { command -v npm >/dev/null || install_packages nodejs npm; }

# The Python and Node packages that tests and linters use. They are installed again only when their lists change.
install_development_tools() {
  install_npm
  local stamp="$root/build/venv/installed" wanted
  wanted=$(cat "$root/tools/requirements.txt" "$root/package-lock.json" | sha256sum)
  [[ -d $root/node_modules && $(cat "$stamp" 2>/dev/null) == "$wanted" ]] && return 0
  say "installing the Python and Node packages for tests"
  python3 -m venv "$root/build/venv"
  "$root/build/venv/bin/pip" install -q --disable-pip-version-check -r "$root/tools/requirements.txt" -e "$root/tools/python" >&2
  (cd "$root" && npm ci --silent --ignore-scripts >&2)
  echo "$wanted" >"$stamp"
}

# Starts the demo shop on a free port, as the base URL, until the calling script ends.
start_shop() {
  local line
  exec 9< <(exec python3 "$root/tests/shop/server.py")
  # shellcheck disable=SC2064 # The id is known now.
  trap "kill $!" EXIT
  read -r line <&9
  say "$line"
  export TILLER_BASE_URL=${line##* }
}

# Builds these targets for Windows, in build-windows.
build_windows() {
  install_packages "${WINDOWS_PACKAGES[@]}" libgmock-dev librapidcheck-dev
  install_npm
  "$root/tools/libraries" headers
  "$root/tools/libraries" windows
  (cd "$root" && cmake --preset windows -DTILLER_TESTS=ON >/dev/null)
  cmake --build "$root/build-windows" -j "$(nproc)" --target "$@" >&2
}

# Builds the program for glibc 2.28, and copies it to the folder $1. Its libraries and their licences go to $2, which is
# ../lib/tiller from there once it is installed.
gather_portable() {
  local conda=$root/build-libraries/portable built=$root/build-portable
  install_packages cmake ninja-build ccache esbuild python3 binutils patchelf
  install_npm
  "$root/tools/libraries" headers
  "$root/tools/libraries" portable
  (cd "$root" && CXX=$conda/bin/$(uname -m)-conda-linux-gnu-g++ cmake --preset portable >/dev/null)
  cmake --build "$built" -j "$(nproc)" --target tiller_program >&2
  mkdir -p "$1" "$2/licences"
  install -s "$built/tiller" "$1/tiller"
  # shellcheck disable=SC2016 # The loader expands it.
  patchelf --force-rpath --set-rpath '$ORIGIN/../lib/tiller' "$1/tiller"
  python3 "$root/tools/gather.py" "$built/tiller" "$conda" "$2" "$2/licences"
  cp "$built"/licences/* "$2/licences"
}
