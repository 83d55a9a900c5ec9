PYTHON ?= python3
.DEFAULT_GOAL := repro
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: install repro test lint tables tables-criminal tables-enron

install: .venv/installed

repro: .venv/installed
	@test -e .git || git init -q  # DVC needs a repository, and a zip download has none
	.venv/bin/dvc repro

test: .venv/installed
	PYTHONDONTWRITEBYTECODE= .venv/bin/pytest -n 2 --dist worksteal

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

# The paper's tables, in two cases under data/paper. SET takes more options of `tag init`.
ENRON ?= https://www.cs.cmu.edu/~enron/enron_mail_20150507.tar.gz\#sha256=b3da1b3fe0369ec3140bb4fbce94702c33b7da810ec15d718b3fadf5cd748ca7
study = --set 'studies.paper={dataset: case, labels: labels.csv, paper: $(1)}' $(SET)

tables: tables-criminal tables-enron

tables-criminal: repro
	.venv/bin/tag init data/paper/criminal --source data/samples/criminal/reports.xml \
	  --labels data/samples/criminal/labels.csv --set datasets.case.synthetic=true $(call study,criminal)
	cd data/paper/criminal && dvc repro

tables-enron: .venv/installed
	.venv/bin/tag init data/paper/enron --source "$(ENRON)" --labels data/labels/enron.csv \
	  --domain enron.com --two-way $(call study,enron)
	cd data/paper/enron && dvc repro

.venv/installed: requirements.txt pyproject.toml
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	PYTHON=.venv/bin/python sh install -q -r requirements.txt -e .
	touch $@
