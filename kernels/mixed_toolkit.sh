#!/bin/sh
# nvcc starts its device compiler cicc through this script. pip may install the two in different minor versions, because
# they come in separate wheels and Numba pins only cicc. If the versions are the same, nothing here has an effect.
set -e

# nvcc passes --simt-only from version 13.3 on, and cicc takes it only from 13.2 on. Ordinary kernels do not need it.
previous='' stub=''
for word; do
  shift
  [ "$word" = --simt-only ] || set -- "$@" "$word"
  case $previous in
    -o) ptx=$word ;;
    --stub_file_name) stub=$word ;;
  esac
  previous=$word
done
"$@"

# cicc marks the PTX with the newest version that it knows, which an older ptxas would refuse unread.
sed -i "s/^\.version .*/.version $(ptxas --list-version | sort -V | tail -n 1)/" "$ptx"

# cicc also writes host code that calls a macro of nvcc's headers, and that macro lost an argument in version 13.1.
[ -e "$stub" ] || exit 0
case $(grep -s 'define __cudaLaunch(' "$(dirname "$(command -v ptxas)")/../include/crt/host_runtime.h") in
  *'(fun)'*) sed -i -E 's/(__cudaLaunch\([^;]*), 0U\);/\1);/g' "$stub" ;;
  *'(fun, '*) sed -i -E 's/(__cudaLaunch\([^;]*\))\);/\1, 0U);/g' "$stub" ;;
esac
