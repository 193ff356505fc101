# shellcheck shell=bash disable=SC2034
# What the scripts in this folder share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

BUILD_PACKAGES=(g++ cmake ninja-build ccache esbuild python3 libboost1.81-dev nlohmann-json3-dev libcurl4-openssl-dev
  libstb-dev libcli11-dev libfmt-dev libsqlite3-dev libpugixml-dev libminizip-dev zlib1g-dev libssl-dev
  libspdlog-dev libcmark-gfm-dev libutf8proc-dev)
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
  exec {shop_output}< <(exec python3 "$root/tests/shop/server.py")
  # shellcheck disable=SC2064 # The id is known now.
  trap "kill $!" EXIT
  read -r line <&"$shop_output"
  say "$line"
  export TILLER_BASE_URL=${line##* }
}

# Copies a file of a Debian package into a folder, and that package's licence into $licences.
take() {
  local package
  cp -L "$1" "$2"
  package=$({ dpkg -S "$(realpath "$1")" || dpkg -S "$(realpath "$1" | sed 's|^/usr||')"; } 2>/dev/null | cut -d: -f1)
  cp "/usr/share/doc/$package/copyright" "${licences:?}/$package"
}

# The libraries that these programs load, less the C library, which must be the one that goes with the system's loader.
libraries_of() {
  ldd "$@" 2>/dev/null | awk '$3 ~ /^\// { print $3 }' | grep -vE '/lib(c|m|dl|rt|pthread|resolv)\.so' | sort -u
}
