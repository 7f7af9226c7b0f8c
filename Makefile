# `make demo` and `make test` do everything from a fresh clone. CONTRIBUTING.md describes the other targets.
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
JOBS ?= $(shell nproc)
CORPORA ?= ../shared/corpora
# Some tests hold a gigabyte or start a server, so more workers than this gain little.
PYTEST = python -m pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile
export PATH := $(CURDIR)/.conda/bin:$(PATH)

# $(call environment,FOLDER,FILE) makes a conda environment, unless it was made from this same file.
define environment
	@cmp -s $(2) $(1)/.made-from || { \
	  test -n "$(CONDA)" || { \
	    echo "Sluice needs micromamba, mamba or conda on PATH. Install one (see https://mamba.readthedocs.io), then run make again." >&2; \
	    exit 1; }; \
	  echo "Installing the packages of $(2) into $(1)"; \
	  rm -rf $(1) && "$(CONDA)" env create -q -y -p "$(CURDIR)/$(1)" -f $(2) && cp $(2) $(1)/.made-from; }
endef

# $(call compile,PRESET,FOLDER,TARGETS)
define compile
	@test $(2)/build.ninja -nt CMakePresets.json || cmake --preset $(1) --log-level=WARNING
	@cmake --build $(2) --parallel $(JOBS) --target $(3)
endef

# $(call unit_tests,COMMAND) runs a share of them on each core.
define unit_tests
	seq 0 $$(($(JOBS) - 1)) | xargs -P $(JOBS) -I SHARE env GTEST_TOTAL_SHARDS=$(JOBS) GTEST_SHARD_INDEX=SHARE $(1) --gtest_brief=1
endef

.PHONY: build env tools-env demo test lint format docs bench conformance test-spark test-browser test-asan fuzz test-tsan package-test

build: env
	$(call compile,release,build,all)
	@python -c 'import site, os; open(site.getsitepackages()[0] + "/sluice-dev.pth", "w").write(os.path.abspath("build/python"))'

env:
	$(call environment,.conda,environment.yml)

tools-env:
	$(call environment,.conda-tools,environments/tools.yml)

# The example closes the gate on purpose, which is exit status 1.
demo: build
	@echo; echo '$$ sluice check --suite examples/warehouse/sluice.yaml'; echo
	@build/bin/sluice check --suite examples/warehouse/sluice.yaml --report build/demo.html; test $$? -eq 1
	@echo; echo "The replayed events closed the gate, as they should. The same report as a page: build/demo.html"
	@rm -rf build/shop && python examples/shop/make_history.py build/bin/sluice build/shop
	@echo; echo "build/shop is a shop with five weeks of scans. To see it in a browser, run this and open the link that it prints:"
	@echo; echo "    build/bin/sluice serve --suite build/shop/sluice.yaml"; echo

test: build
	$(call compile,release,build,unit_tests)
	$(call unit_tests,build/bin/unit_tests)
	$(PYTEST)

lint: build
	tools/lint

format: env
	tools/lint --fix

docs: build
	build/bin/sluice rules --markdown >docs/rules.md

bench: build tools-env
	$(call environment,.conda-rivals,environments/rivals.yml)
	$(call environment,.conda-datacompy,environments/datacompy.yml)
	$(call compile,release,build,bench_library bench_shortcuts)
	python bench/run.py $(CASES)

conformance: build
	@test -d "$(CORPORA)" || { echo "Set CORPORA to the folder of public test data; CONTRIBUTING.md lists it." >&2; exit 1; }
	SLUICE_CORPORA="$(abspath $(CORPORA))" python -m pytest -q tests/conformance

test-spark: build
	$(call environment,.conda-spark,environments/spark.yml)
	PYTHONPATH="$(CURDIR)/build/python" JAVA_HOME="$(CURDIR)/.conda-spark/lib/jvm" .conda-spark/bin/python -m pytest -q tests/spark

test-browser: build tools-env
	.conda-tools/bin/python -m pytest -q tests/browser

# A sanitizer cannot see into Arrow's own allocator.
test-asan test-tsan fuzz: export ARROW_DEFAULT_MEMORY_POOL = system

# The tests that go through the command line, on a build with sanitizers. Those that start it thousands of times, or
# that wait for a server, are left to `make test`. TESTS narrows them to some files or folders.
NOT_UNDER_ASAN = python* docs canary one_verdict published_passes import_every_key database_sessions
test-asan: build
	$(call compile,asan,build-asan,all unit_tests)
	$(call unit_tests,build-asan/bin/unit_tests)
	SLUICE="$(CURDIR)/build-asan/bin/sluice" $(PYTEST) $(NOT_UNDER_ASAN:%=--ignore-glob "*/test_%.py") $(TESTS)

# With no SECONDS_EACH, each target only runs its seeds. A search needs a build of its own, since coverage is slow.
FUZZ_PRESET = $(if $(SECONDS_EACH),fuzz,asan)
fuzz: build
	$(call compile,$(FUZZ_PRESET),build-$(FUZZ_PRESET),fuzz)
	PYTHONPATH=tests python tests/fuzz/run.py build-$(FUZZ_PRESET)/bin/fuzz $(or $(SECONDS_EACH),0) $(TARGETS)

# The commit test has one thread, and TSan misreads what Arrow's allocator does when it forks.
UNDER_TSAN = rules/test_cases files/test_sources files/test_parquet publish/test_publish publish/test_publish_formats \
  publish/test_publish_destinations publish/test_publish_cut_short publish/test_failed_rows_file
test-tsan: export TSAN_OPTIONS = atexit_sleep_ms=0 suppressions=$(CURDIR)/tests/tsan.supp
test-tsan: build
	$(call compile,tsan,build-tsan,all unit_tests)
	$(call unit_tests,setarch -R build-tsan/bin/unit_tests --gtest_filter='-Commit/*')
	SLUICE="$(CURDIR)/build-tsan/bin/sluice" setarch -R $(PYTEST) $(UNDER_TSAN:%=tests/e2e/%.py) -k 'not postgres and not s3'

package-test: build tools-env
	CONDA="$(CONDA)" .conda-tools/bin/python -m pytest -q tests/package
