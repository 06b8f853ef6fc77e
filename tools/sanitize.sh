#!/bin/sh
# Run pytest, by the Python $1, with every kernel built under AddressSanitizer and UBSan.
set -eu
python=$1
shift

compiler=$("$python" -c 'from cyclotori_native.toolchain import find_compiler; print(find_compiler("c"))')
runtime=$("$compiler" -print-file-name=libasan.so)
if [ ! -e "$runtime" ]; then
    echo "$compiler has no libasan.so; set CYCLOTORI_CC to a GCC that has." >&2
    exit 2
fi

# Python is not built with the sanitizer, so its runtime is loaded first, with the C++ library whose
# exceptions it watches. Python's leaks at exit, and the signals, are Sage's own affair.
export LD_PRELOAD="$runtime $("$compiler" -print-file-name=libstdc++.so)"
export ASAN_OPTIONS=detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0
# GCC takes a frame to be aligned for AVX-512, and the frames that this check substitutes are not.
ASAN_OPTIONS=$ASAN_OPTIONS:detect_stack_use_after_return=0
# Python's own pools would hide an overrun of a buffer that it hands to a kernel.
export PYTHONMALLOC=malloc
export CYCLOTORI_SANITIZE=1 CYSIGNALS_CRASH_NDEBUG=1
exec "$python" -m pytest --capture=sys "$@"
