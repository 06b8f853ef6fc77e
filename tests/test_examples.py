"""The doctests, and the examples of the README and the manual."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run_doctests(python, tmp_path, *paths):
    """Progress lines are turned off, since whether one appears depends on the machine's speed."""
    (tmp_path / "quiet_sage.py").write_text(
        "from sage.repl.ipython_kernel.all_jupyter import *\n"
        "import cyclotori.support.progress as _progress\n"
        "_progress._QUIET_SECONDS = float('inf')\n"
    )
    options = [
        "--environment=quiet_sage",
        "--force-lib",
        "--nthreads=2",
        "--warn-long=0",
        f"--stats_path={tmp_path / 'stats.json'}",
    ]
    process = python("-m", "sage.doctest", *options, *paths)
    output, errors = process.communicate()
    assert process.returncode == 0, output + errors
    return sum(map(int, re.findall(r"\[(\d+) tests?,", output)))


def test_doctests(python, tmp_path):
    sources = [*(ROOT / "sage").rglob("*.py"), *(ROOT / "experiments").rglob("*.py")]
    files = [path for path in sources if " sage: " in path.read_text("utf-8")]
    written = sum(path.read_text("utf-8").count(" sage: ") for path in files)
    assert run_doctests(python, tmp_path, *files) >= written > 0


def test_the_manual(python, tmp_path):
    """Each page is one session, which starts as `make sage` does."""
    files, written = [], 0
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        if blocks := re.findall(r"^```sage\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
            session = "sage: from cyclotori import *\n" + "".join(blocks)
            files.append(tmp_path / f"{page.stem.replace('-', '_')}.py")
            files[-1].write_text(
                f'r"""\nEXAMPLES::\n\n{textwrap.indent(session, "    ")}"""\n', "utf-8"
            )
            written += session.count("sage: ")
    assert run_doctests(python, tmp_path, *files) >= written > 0
