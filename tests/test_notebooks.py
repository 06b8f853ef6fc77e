"""Each notebook runs from top to bottom in Sage's own kernel."""

import os
import sys
from pathlib import Path

import jupytext
import pytest
from nbclient import NotebookClient

from cyclotori_experiments import papers

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"


@pytest.mark.parametrize("name", [*papers(), "your-own-formula"])
def test_a_notebook_runs(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    notebook = jupytext.read(NOTEBOOKS / f"{name}.md")
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert len(cells) >= 5
    assert all(cell.execution_count for cell in cells)
    assert any(output.output_type == "execute_result" for output in cells[-1].outputs)
