"""Find a compiler and run it."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_PREFIX = Path(sys.base_prefix)
_LANGUAGES = {
    "c": ("CC", ("cc", "gcc", "clang"), "-std=gnu11"),
    "c++": ("CXX", ("c++", "g++", "clang++"), "-std=gnu++17"),
}
_COMMON_FLAGS = ("-O2", "-Wall", "-Wextra", "-fPIC", "-shared", "-pthread", "-fvisibility=hidden")
_SANITIZER_FLAGS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g1", "-O1")


class BuildError(RuntimeError):
    """A kernel could not be compiled or loaded."""


def find_compiler(language: str) -> Path:
    """CYCLOTORI_CC (or CYCLOTORI_CXX) if set; else Python's own prefix, CC (CXX), and PATH."""
    variable, names, _ = _LANGUAGES[language]
    if chosen := os.environ.get(f"CYCLOTORI_{variable}"):
        if found := shutil.which(chosen):
            return Path(found).absolute()
        raise BuildError(f"CYCLOTORI_{variable} names the compiler {chosen!r}, which was not found")
    candidates = [str(_PREFIX / "bin" / name) for name in names]
    for candidate in [*candidates, os.environ.get(variable, ""), *names]:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise BuildError(
        f"no {language.upper()} compiler was found; install one, or set CYCLOTORI_{variable}"
    )


def command_line(language: str, flags: tuple[str, ...], libraries: tuple[str, ...]) -> list[str]:
    """The command that compiles standard input to a shared library, less its `-o`."""
    return [
        str(find_compiler(language)),
        _LANGUAGES[language][2],
        *_COMMON_FLAGS,
        *flags,
        *(_SANITIZER_FLAGS if os.environ.get("CYCLOTORI_SANITIZE") else ()),
        *("-isystem", str(_PREFIX / "include")),
        *("-x", language, "-"),
        f"-L{_PREFIX / 'lib'}",
        f"-Wl,-rpath,{_PREFIX / 'lib'}",
        *(f"-l{library}" for library in libraries),
    ]


def fingerprint(command: list[str]) -> str:
    """Text that changes when the compiler, or a library that the command links, is replaced."""
    files = [Path(command[0])]
    for word in command:
        if word.startswith("-l"):
            files += sorted((_PREFIX / "lib").glob(f"lib{word[2:]}.*"))
    return repr([(str(file.resolve()), file.stat().st_size) for file in files if file.exists()])


def compile_library(command: list[str], source: str, output: Path) -> str:
    """Run the command on the source, and return the compiler's warnings."""
    try:
        # In a session of its own, so that an interrupt can end the compiler's children too.
        process = subprocess.Popen(
            [*command, "-o", str(output)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise BuildError(f"the compiler {command[0]} does not start: {error.strerror}") from None
    with process:
        try:
            messages, _ = process.communicate(source)
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode or not output.exists():
        errors = [line for line in messages.splitlines() if "error" in line or "cannot" in line]
        cause = errors[0] if errors else f"exit status {process.returncode}, and no library"
        raise BuildError(f"the compiler {command[0]} failed: {cause}")
    return messages
