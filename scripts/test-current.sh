#!/usr/bin/env bash
# Builds with clang against conda-forge's current libraries, which are close to Homebrew's, and runs the C++ tests.
# Needs Linux and micromamba. Usage: scripts/test-current.sh [ctest options...]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

if ! command -v micromamba >/dev/null; then
  echo "SKIPPED: the build against current libraries needs micromamba." >&2
  exit 0
fi

install_packages "${build_packages[@]}" "${test_packages[@]}"
libraries="$root/build/conda-forge"
platform=linux-$(uname -m | sed 's/x86_64/64/')
[ -d "$libraries/conda-meta" ] || micromamba create --yes --quiet --prefix "$libraries" --override-channels --channel conda-forge \
  "clangxx_$platform" 'libgit2>=1.9' 'catch2>=3' 'fmt>=11' 'spdlog>=1.15' 'cli11>=2.4' nlohmann_json libboost-devel \
  libsqlite libsodium libutf8proc zlib

export PKG_CONFIG_PATH="$libraries/lib/pkgconfig"
configure current -DBUILD_TESTING=ON -DCMAKE_CXX_COMPILER="$libraries/bin/$(uname -m)-conda-linux-gnu-clang++" -DCMAKE_PREFIX_PATH="$libraries"
cd "$root"
cmake --build --preset current
ctest --preset current --parallel "$test_jobs" "$@"
