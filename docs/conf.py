"""Sphinx's settings; `make docs` builds the manual."""

from pygments.lexers.python import PythonLexer
from sphinx.application import Sphinx

project = "cyclotori"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_build"]
default_role = "math"
myst_heading_anchors = 3
highlight_language = "sage"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
html_theme_options = {"page_width": "1200px", "body_max_width": "none"}


def setup(app: Sphinx) -> None:
    app.add_lexer("sage", PythonLexer)
