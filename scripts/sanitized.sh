# shellcheck shell=bash
# The build that scripts/sanitize and scripts/fuzz share.
# shellcheck source=scripts/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# compile_sanitized address|thread TARGET...: in build-address or build-thread. SCREENHOST_PLAIN_BUILD names a
# finished plain build to take the guests' programs from, and SCREENHOST_JOBS how many compilers to run.
compile_sanitized() {
    install_packages test
    dpkg-query -s clang libclang-rt-dev lld llvm >/dev/null 2>&1 ||
        apt_get install -y --no-install-recommends --no-remove clang libclang-rt-dev lld llvm
    [ -n "${SCREENHOST_PLAIN_BUILD:-}" ] || compile screenhost
    say "Building ${*:2} in build-$1"
    cmake -S "$root" -B "$root/build-$1" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ \
        -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 \
        -DSCREENHOST_SANITIZE="$1" -DSCREENHOST_PLAIN_BUILD="${SCREENHOST_PLAIN_BUILD:-$build}" >&2
    ninja -C "$root/build-$1" -j "${SCREENHOST_JOBS:-$(job_count)}" "${@:2}" >&2
}
