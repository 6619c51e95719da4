PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
# Passed in the environment and unexpanded, so that any file name arrives as it was typed.
override FILE := $(value FILE)
export FILE

DRIVER := $(if $(TEACHERS_AID_MODEL),litellm,local)
MANAGE := $(VENV)/bin/python example_project/manage.py

.PHONY: help demo serve test downloads migrated
.NOTPARALLEL:

help:
	@echo "make demo [FILE=path]   draft a course from the sample handbook, or from your file"
	@echo "make serve [PORT=8000]  review it in the browser"
	@echo "make test               run the tests"

demo: downloads migrated
	@$(MANAGE) demo -- $${FILE:+"$$FILE"}

serve: downloads migrated
	@exec $(MANAGE) serve --port $(PORT)

test: $(VENV)/.installed-dev
	$(VENV)/bin/python -m pytest -n auto
	$(VENV)/bin/python -m pytest -c example_project/pytest.ini example_project/tests

downloads:
	@echo "The first run downloads Python packages into $(VENV)."
ifeq ($(DRIVER),local)
	@echo "The first draft downloads the embedded model from Hugging Face: 6.2 GB, once."
	@echo "It needs 8 GB of free memory; with less, a smaller model (3.4 GB) takes its place."
	@echo "To use a provider instead, set TEACHERS_AID_MODEL."
endif

migrated: $(VENV)/.installed-$(DRIVER)
	@$(MANAGE) migrate --verbosity 0

$(VENV)/.installed-%: pyproject.toml | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --disable-pip-version-check -e ".[example,$*]"
	@touch $@

$(VENV)/bin/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "This needs Python 3.11 or later. Name one with PYTHON=python3.12." >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
