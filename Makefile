# `make help` lists the targets. To use a Sage that you have already: make PYTHON=/its/python <target>

ENV := $(CURDIR)/.conda

ifeq ($(origin PYTHON),command line)
READY :=
export PYTHONPATH := $(CURDIR)/sage:$(CURDIR)/lib:$(CURDIR)/kernels:$(CURDIR)/experiments
else
PYTHON := $(ENV)/bin/python
READY := .conda/.installed
export PATH := $(ENV)/bin:$(PATH)
endif

.PHONY: help env sage reproduce bench test lint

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

reproduce: env ## Prove, check and time the papers' claims; ARGS="--quick stam-lenstra"
	"$(PYTHON)" -m cyclotori_experiments reproduce $(ARGS)

bench: env ## Time the kernels beside their peers; ARGS="t6-170"
	"$(PYTHON)" -m cyclotori_experiments bench $(ARGS)

test: env ## Run the tests, the doctests and the manual's examples
	"$(PYTHON)" -m pytest --numprocesses=auto --maxprocesses=4 $(ARGS)

lint: env ## Run ruff and mypy
	"$(PYTHON)" -m ruff check .
	"$(PYTHON)" -m ruff format --check .
	"$(PYTHON)" -m mypy
