PYTHON ?= python3
BIN := .venv/bin
# Libraries are compiled at their first import. Unless that is kept, every process repeats it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test suite test-quick test-long lint check-deploy test-containers check-lowest run-env dev-env

# make run [PORT=8000] [DATA=folder] [CUDA=1]
run: run-env
	@exec $(BIN)/evidesk up $(if $(PORT),--port "$(PORT)") $(if $(DATA),--data "$(DATA)")

test: dev-env
	@$(MAKE) --no-print-directory --jobs 2 lint suite

suite: dev-env
	$(BIN)/evidesk download
	$(BIN)/pytest -m "not long" --numprocesses 2 --dist loadgroup --no-loadscope-reorder

# What `make test` leaves out to stay short. CI runs both.
test-long: dev-env
	$(BIN)/pytest -m long --numprocesses 2 --dist loadgroup --no-loadscope-reorder

# Without servers or transformers. tests/support/quick.py says how the tests are chosen.
test-quick: dev-env
	$(BIN)/pytest --quick --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: dev-env
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	scripts/check_js.sh

check-deploy: dev-env
	$(BIN)/pytest deploy/check

# The image, Compose and pods, on Podman or Docker. docs/deploy.md has the ARGS.
test-containers: dev-env
	$(BIN)/pytest deploy/containers $(ARGS)

# The quick tests, on the lowest versions that pyproject.toml allows.
check-lowest:
	$(PYTHON) scripts/check_lowest.py

run-env:
	@$(PYTHON) scripts/set_up.py

dev-env:
	@$(PYTHON) scripts/set_up.py --dev
