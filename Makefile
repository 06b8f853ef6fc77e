# `make help` lists the targets. To use a Sage that you have already: make PYTHON=/its/python <target>

ENV := $(CURDIR)/.conda
TESTS := $(addprefix tests/,native/test_every_kernel.py native/test_generator.py \
	formulas/test_formula.py fields tori/test_arithmetic.py tori/test_traces.py tori/test_charts.py \
	pairing amns characters)

ifeq ($(origin PYTHON),command line)
READY :=
export PYTHONPATH := $(CURDIR)/sage:$(CURDIR)/lib:$(CURDIR)/kernels:$(CURDIR)/experiments
else
PYTHON := $(ENV)/bin/python
READY := .conda/.installed
export PATH := $(ENV)/bin:$(PATH)
endif

.PHONY: help env sage notebook reproduce bench docs test sanitize lint

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/\1\t\2/p' Makefile | expand -t 12

env: $(READY) ## Build .conda/ from conda-forge, and install cyclotori into it

.conda/.created: environment.yml
	sh tools/create_env.sh "$(ENV)"
	touch $@

.conda/.installed: .conda/.created pyproject.toml
	"$(PYTHON)" -m pip install --quiet --root-user-action=ignore --no-build-isolation --no-deps -e .
	touch $@

sage: env ## Open a Sage prompt with cyclotori imported
	SAGE_STARTUP_FILE="$(CURDIR)/tools/startup.sage" "$(PYTHON)" -m sage.cli $(ARGS)

# The copies hold a user's own work, so a newer text does not replace them.
notebooks/%.ipynb: | $(READY)
	"$(PYTHON)" -m jupytext --quiet --to ipynb notebooks/$*.md

notebook: env $(patsubst %.md,%.ipynb,$(wildcard notebooks/*.md)) ## Open the notebooks in Jupyter
	"$(PYTHON)" -m notebook notebooks $(ARGS)

reproduce: env ## Check the papers' claims, and write results/report.html; ARGS="--quick mova"
	"$(PYTHON)" -m cyclotori_experiments reproduce --out results $(ARGS)

bench: env ## Time the kernels beside their peers; ARGS="t6-170"
	"$(PYTHON)" -m cyclotori_experiments bench $(ARGS)

docs: env ## Build the manual and the API reference in docs/_build/
	"$(PYTHON)" -m sphinx --quiet --fail-on-warning docs docs/_build $(ARGS)

test: env ## Run the tests, the doctests and the manual's examples
	"$(PYTHON)" -m pytest --numprocesses=auto --maxprocesses=4 $(ARGS)

sanitize: env ## Run the kernels' tests under AddressSanitizer and UBSan; TESTS= picks the files
	sh tools/sanitize.sh "$(PYTHON)" --numprocesses=auto --maxprocesses=4 $(TESTS) $(ARGS)

lint: env ## Run ruff and mypy
	"$(PYTHON)" -m ruff check .
	"$(PYTHON)" -m ruff format --check .
	"$(PYTHON)" -m mypy
