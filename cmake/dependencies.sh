# What Gridglass is built with, and how to get it. Read by ./run and .ci/run.
# shellcheck shell=bash disable=SC2034

build_packages=(
  g++ cmake ninja-build pkg-config ccache
  qt6-base-dev libqt6opengl6-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev libgl1-mesa-dri fonts-dejavu-core
  libqscintilla2-qt6-dev libcereal-dev libcli11-dev libfmt-dev libtomlplusplus-dev libzstd-dev libcgif-dev
  libdw-dev libspng-dev libturbojpeg0-dev
  nlohmann-json3-dev openssh-client gettext catch2 xvfb xauth poppler-utils procps
)
cuda_wheels=(
  nvidia-cuda-nvcc nvidia-nvvm nvidia-cuda-crt nvidia-cuda-nvrtc nvidia-cuda-runtime nvidia-cuda-cccl
)

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. If the build fails, install what Debian calls: $*" >&2
    return
  fi
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}" >&2
}

# Whether a folder holds a toolkit that Gridglass can be built with: CUDA 13, with NVRTC.
is_usable_toolkit() {
  [[ -e $1/include/nvrtc.h && $("$1/bin/ptxas" --version 2>/dev/null) == *"release 13."* ]]
}

# Looks where cmake/Cuda.cmake does. With no usable toolkit, puts NVIDIA's wheels into the given folder.
install_cuda() {
  local toolkit onPath
  onPath=$(readlink -f "$(command -v ptxas)" || true)
  for toolkit in "$1/nvidia/cu13" "${CUDA_HOME:-/usr/local/cuda}" /usr/local/cuda /opt/cuda "${onPath%/bin/ptxas}"; do
    if is_usable_toolkit "$toolkit"; then return; fi
  done
  python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip ca-certificates
  echo "No CUDA 13 toolkit was found. Installing NVIDIA's CUDA 13.0 compiler wheels into $1" >&2
  rm -rf "$1"
  python3 -m pip install --target "$1" --only-binary=:all: "${cuda_wheels[@]/%/==13.0.*}" >&2
}
