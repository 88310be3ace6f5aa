PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: repro test quick lint install gpu-check

repro: install
	.venv/bin/dvc repro
	@.venv/bin/python pipeline results

test: install
	.venv/bin/pytest --numprocesses 2 --dist loadgroup

quick: install
	.venv/bin/pytest --numprocesses 2 --dist loadgroup -m 'not slow'

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

# It needs no network once installed. It writes gpu-check.txt.
gpu-check: install
	.venv/bin/python -m benchmarks.gpu_check

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
