PYTHON ?= python3
EDITION ?= en
VENV ?= .venv
BIN := $(abspath $(VENV))/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
WORKSPACE ?= workspace$(if $(filter-out en,$(EDITION)),-$(EDITION))
SITE ?= build/site$(if $(filter-out en,$(EDITION)),-$(EDITION))
INSTALLED := $(VENV)/installed
FOR_STUDENTS := $(VENV)/installed-for-students
PINS := $(VENV)/pins.txt
# pip stands in where uv cannot run, or where only pip knows the way to the package index.
with_pip = { "$(BIN)/python" -m ensurepip >/dev/null && "$(BIN)/python" -m pip install --quiet $(1); }
install = "$(BIN)/python" -m uv pip install --quiet $(2) pip $(1) || $(call with_pip,$(1))
FIRST_USED := jupyterlab.labapp, ipykernel.ipkernel, langchain.agents, langchain_openai, openai.resources
NOTEBOOKS := $(wildcard course/lessons/*$(ONLY)*.ipynb course/exercises/*/*$(ONLY)*.ipynb)

.PHONY: help setup lab site test test-long test-slow test-live verify demo lint bench outputs catalogue pins

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1: \2/p' Makefile

setup: $(INSTALLED) ## only install

$(PINS): requirements.txt pyproject.toml
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Python 3.11 or later is needed: make PYTHON=python3.12')"
	test -d "$(BIN)" || $(PYTHON) -m venv --without-pip "$(VENV)"
	sed '/^-e/d' requirements.txt > "$@.new"
	-$(PYTHON) -m pip --python "$(BIN)/python" install --quiet -c "$@.new" uv 2>/dev/null \
		|| $(call with_pip,-c "$@.new" uv)
	mv "$@.new" "$@"

$(INSTALLED): $(PINS)
	$(call install,-r requirements.txt,--compile-bytecode)
	touch "$@" "$(FOR_STUDENTS)"

# Only what a student uses is compiled, by importing it while the workspace is being laid.
$(FOR_STUDENTS): $(PINS)
	$(call install,-c "$(PINS)" -e .,$(if $(PYTHONDONTWRITEBYTECODE),--compile-bytecode))
	"$(BIN)/python" -c "import $(FIRST_USED)" >/dev/null 2>&1 &
	touch "$@"

lab: $(FOR_STUDENTS) ## open the course in JupyterLab; EDITION=es for Spanish
	"$(BIN)/loopgrader" workspace "$(WORKSPACE)" --edition $(EDITION)
	cd "$(WORKSPACE)" && "$(BIN)/python" -m looplab lab $(ARGS)

site: setup ## build the course as a website that needs no install; EDITION=es for Spanish
	rm -rf build/course
	"$(BIN)/loopgrader" init build/course --edition $(EDITION) >/dev/null
	cd build/course && "$(BIN)/loopgrader" site "$(abspath $(SITE))"

test: setup ## pytest, and nbval on every notebook
	"$(BIN)/python" -m pytest -n auto --maxprocesses 8 --dist loadscope -m "not slow and not long" $(ARGS)

test-long: setup ## the rest of what CI tests: the browser, kills, stock nbgrader, generated histories
	"$(BIN)/python" -m pytest -n auto --maxprocesses 8 --dist loadscope -m "long and not slow" \
		autograder/tests $(ARGS)

test-slow: setup ## the slowest tests: fresh installs, and stock nbgrader on every known answer
	"$(BIN)/python" -m pytest -m slow autograder/tests $(ARGS)

verify: setup ## test the exercises' checks on known answers and mutants; ARGS=ID for one
	"$(BIN)/loopgrader" verify --unconfined $(ARGS)

test-live: setup ## run every lesson on the real model that .env names; ONLY=03_ for some
	@cd course/lessons && "$(BIN)/python" -c "import sys; from looplab.settings import read_settings; \
		read_settings().base_url or sys.exit('Name a real model first: see docs/providers.md')"
	LOOPLAB_STATIC=1 "$(BIN)/python" -m pytest -o addopts= --nbval-lax --nbval-current-env \
		$(filter course/lessons/%,$(NOTEBOOKS)) $(ARGS)

demo: setup ## grade a generated sample class
	"$(BIN)/loopgrader" demo demo

lint: setup ## ruff, mypy, and the layers of imports
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

bench: setup ## the benchmarks; ONLY=grading for one
	cd autograder && "$(BIN)/python" -m benchmarks $(ONLY)

outputs: setup ## store the notebooks' outputs, which nbval compares; ONLY=03_ for some
	LOOPLAB_STATIC=1 LOOPLAB_PROVIDER=offline "$(BIN)/python" -m nbconvert --to notebook --inplace \
		--execute --Exporter.preprocessors=nbconvert.preprocessors.CoalesceStreamsPreprocessor \
		--ExecutePreprocessor.record_timing=False --ExecutePreprocessor.store_widget_state=False $(NOTEBOOKS)

catalogue: setup ## bring the Spanish catalogue up to date with the English
	"$(BIN)/python" -m loopgrader.building.catalogue

pins: $(PINS) ## pin requirements.txt afresh from pyproject.toml
	"$(BIN)/python" -m uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --no-header --quiet -o requirements.txt
	echo "-e ." >> requirements.txt
