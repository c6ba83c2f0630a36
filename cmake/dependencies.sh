# What Gridglass is built with, and how to get it. Read by ./run, .ci/run and pip's build.
# shellcheck shell=bash disable=SC2034

program_packages=(
  g++ cmake ninja-build pkg-config gettext
  qt6-base-dev libqt6opengl6-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev fonts-dejavu-core
  libqscintilla2-qt6-dev libcereal-dev libcli11-dev libfmt-dev libtomlplusplus-dev libzstd-dev libcgif-dev
  libdw-dev libeigen3-dev libfontconfig-dev libspng-dev libturbojpeg0-dev nlohmann-json3-dev
)
build_packages=(
  "${program_packages[@]}" ccache openssh-client catch2 xvfb xauth poppler-utils procps python3
)
cuda_wheels=(
  nvidia-{cuda-nvcc,nvvm,cuda-crt,cuda-nvrtc,cuda-runtime,cuda-cccl,nvtx}'==13.0.*' 'nvidia-curand==10.4.*'
)
disassembler_wheel='nvidia-cuda-nvdisasm==13.*'

# Prints those of the given packages that apt would have to install.
missing_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. If the build fails, install what Debian calls: $*" >&2
    return
  fi
  local package
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
  done
}

# For a build that pip starts, which should not ask for a password.
require_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  echo "Building Gridglass takes Qt 6.4 or later, as Debian 12 has it, and some packages that are missing here." >&2
  echo "Run this command and try again, or install a ready-made wheel, which needs none of them:" >&2
  echo "  sudo apt install ${missing[*]}" >&2
  return 1
}

install_packages() {
  local missing sudo=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}" >&2
}

# Whether a folder holds a toolkit that Gridglass can be built with: CUDA 13, with NVRTC and NVTX.
is_usable_toolkit() {
  [[ -e $1/include/nvrtc.h && -e $1/include/nvtx3 && $("$1/bin/ptxas" --version 2>/dev/null) == *"release 13."* ]]
}

install_wheels() {
  python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip ca-certificates
  python3 -m pip install --target "$1" --only-binary=:all: "${@:2}" >&2
}

# Puts nvdisasm into the given folder if the toolkit lacks it. Gridglass works without it, so a failure is only told.
install_disassembler() {
  local own=$1/nvidia/cu13/bin unpacked
  if [[ -x $2/bin/nvdisasm || -x $own/nvdisasm ]]; then return; fi
  echo "The toolkit has no nvdisasm. Installing NVIDIA's wheel of it into $1" >&2
  # pip would replace the wheels that are there already.
  unpacked=$(mktemp -d)
  if install_wheels "$unpacked" "$disassembler_wheel"; then
    mkdir -p "$1" && cp -r "$unpacked/." "$1"
  else
    echo "Without nvdisasm, Gridglass does not show or count machine code." >&2
  fi
  rm -rf "$unpacked"
}

# Looks where cmake/Cuda.cmake does. With no usable toolkit, puts NVIDIA's wheels into the given folder.
install_cuda() {
  local toolkit onPath
  onPath=$(readlink -f "$(command -v ptxas)" || true)
  for toolkit in "$1/nvidia/cu13" "${CUDA_HOME:-/usr/local/cuda}" /usr/local/cuda /opt/cuda "${onPath%/bin/ptxas}"; do
    if is_usable_toolkit "$toolkit"; then
      install_disassembler "$1" "$toolkit"
      return
    fi
  done
  echo "No CUDA 13 toolkit was found. Installing NVIDIA's CUDA 13.0 compiler wheels into $1" >&2
  rm -rf "$1"
  install_wheels "$1" "${cuda_wheels[@]}" "$disassembler_wheel"
}

# Makes the environment in which the tests of the Python module and of the pages run. PyTorch makes it about 5 GB.
install_test_python() {
  local venv=$1/build/venv requirements=$1/tests/python/requirements.txt
  if cmp --silent "$requirements" "$venv/requirements.txt"; then return; fi
  echo "Installing the tests' Python packages into $venv" >&2
  install_packages python3-venv
  python3 -m venv "$venv" && "$venv/bin/pip" install --quiet --no-compile --requirement "$requirements" >&2 &&
    cp "$requirements" "$venv/"
}
