# Every target installs the system packages that it needs, on Debian 12 or Ubuntu 24.04.

BUILD ?= build/release
PREFIX ?= /usr/local
BACKEND ?= cpu
JOBS ?= $(shell nproc)
CMAKE_OPTIONS ?=

LIBRARY_PACKAGES = g++ cmake ninja-build libboost-dev libfmt-dev libjpeg-dev libpng-dev zlib1g-dev \
	opencl-c-headers libllvm16 libopenblas0 libgtest-dev liblapacke-dev libfftw3-dev libtiff-dev \
	libclblast-dev libvkfft-dev libcairo2-dev libsdl2-dev pkg-config
TEST_PACKAGES = ocl-icd-libopencl1 pocl-opencl-icd xvfb xauth dpkg-dev file git
LINT_PACKAGES = clang-format-16 clang-22 clang-tidy-22 python3-venv

CODE = $(shell find $(wildcard bench examples include plugins python src tests) -regex '.*\.\(cpp\|hpp\|h\|c\|cu\)')
PEERS = build/peers-$(if $(filter cpu,$(BACKEND)),cpu,gpu)
TOOLS = build/tools
PYTHON_TESTS = build/python
WITH_PYTHON = -DFLASHOVER_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/$(PYTHON_TESTS)/bin/python

.PHONY: library configure demo test test-full test-long test-install test-memory test-threads \
	test-fuzz install package docs bench sweep lint format clean

library: configure
	cmake --build $(BUILD) -j $(JOBS) --target flashover_libraries

configure:
	@scripts/install-packages $(LIBRARY_PACKAGES)
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_OPTIONS)

# The shell reads IMAGE from its environment, so any file name is safe.
demo: configure
	@scripts/install-packages $(if $(filter opencl,$(FLASHOVER_BACKEND)),$(TEST_PACKAGES))
	cmake --build $(BUILD) -j $(JOBS) --target edges
	@$(BUILD)/examples/edges edges.png $${IMAGE:+"$$IMAGE"}

test: $(PYTHON_TESTS)/ready
	@scripts/install-packages $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory configure CMAKE_OPTIONS="$(CMAKE_OPTIONS) $(WITH_PYTHON)"
	cmake --build $(BUILD) -j $(JOBS)
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure

test-full: test
	$(MAKE) -j1 test-long test-install test-memory test-threads test-fuzz

test-long:
	@scripts/install-packages $(TEST_PACKAGES) oclgrind qemu-user
	@$(MAKE) --no-print-directory configure
	cmake --build $(BUILD) -j $(JOBS) --target tests
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure -C Long -L long

test-fuzz: configure
	@scripts/install-packages clang-22 libclang-rt-22-dev llvm-22
	cmake --build $(BUILD) -j $(JOBS) --target tests
	tests/fuzz/run $(BUILD) $(FUZZ_SECONDS)

test-install: library
	tests/install/run $(BUILD)
	tests/install/python

test-memory: SANITIZE = -DFLASHOVER_SANITIZE=address,undefined
test-memory: GROUPS = cpu|host
test-threads: SANITIZE = -DFLASHOVER_SANITIZE=thread -DFLASHOVER_TESTS=threads -DFLASHOVER_WINDOW=OFF
test-threads: GROUPS = cpu|simulated_gpu|host

# Clang instruments code in about half the time that GCC takes.
test-memory test-threads: export CCACHE_DEPEND = 1
test-memory test-threads: export CCACHE_SLOPPINESS = pch_defines,time_macros
test-memory test-threads:
	@scripts/install-packages $(TEST_PACKAGES) clang-22 libclang-rt-22-dev llvm-22
	@$(MAKE) --no-print-directory configure BUILD=build/$@ CMAKE_OPTIONS="$(SANITIZE) \
		-DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_CXX_COMPILER=clang++-22 -DFLASHOVER_CUB=OFF \
		-DCMAKE_CXX_COMPILER_LAUNCHER=$(shell command -v ccache)"
	cmake --build build/$@ -j $(JOBS) --target tests
	FLASHOVER_TEST_NO_NVRTC=1 ctest --test-dir build/$@ -j $(JOBS) --output-on-failure -R '^($(GROUPS))$$'

install: library
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: library
	@scripts/install-packages dpkg-dev file
	cpack --config $(BUILD)/CPackConfig.cmake

docs:
	@scripts/install-packages doxygen python3
	@mkdir -p build
	doxygen docs/reference/Doxyfile
	@echo "Open build/reference/index.html"

# Set PYTHON to use peers that are already installed.
bench: configure $(if $(PYTHON),,$(PEERS)/ready)
	@scripts/install-packages $(if $(filter cpu,$(BACKEND)),libtcmalloc-minimal4 libsleef3)
	cmake --build $(BUILD) -j $(JOBS) --target workloads
	$(if $(filter cpu,$(BACKEND)),LD_PRELOAD="libtcmalloc_minimal.so.4 libsleef.so.3") \
		$(or $(PYTHON),$(PEERS)/bin/python) bench/compare.py --backend $(BACKEND) \
		$(if $(DEVICE),--device $(DEVICE)) $(BUILD)/bench/workloads $(WORKLOADS)

# SWEEP holds names of operations and options; SWEEP=--help lists those.
sweep: $(PYTHON_TESTS)/ready $(if $(PYTHON),,build/peers-cpu/ready)
	@$(MAKE) --no-print-directory configure CMAKE_OPTIONS="$(CMAKE_OPTIONS) $(WITH_PYTHON)"
	cmake --build $(BUILD) -j $(JOBS) --target af flashover_python
	$(or $(PYTHON),build/peers-cpu/bin/python) bench/sweep --build $(BUILD) --backend $(BACKEND) $(SWEEP)

build/peers-%/ready: bench/peers/requirements-%.txt
	@scripts/install-packages python3-venv python3-dev
	python3 -m venv $(@D) && $(@D)/bin/pip install -q -r $< && touch $@

$(PYTHON_TESTS)/ready: python/requirements-test.txt
	@scripts/install-packages python3-venv python3-dev
	python3 -m venv $(@D) && $(@D)/bin/pip install -q -r $< && touch $@

$(TOOLS)/ready: scripts/requirements-lint.txt
	@scripts/install-packages $(LINT_PACKAGES)
	python3 -m venv $(@D) && $(@D)/bin/pip install -q -r $< && touch $@

# clang-tidy cannot read GCC's precompiled headers, so it gets compile commands and a header of its
# own. Version 22 skips system headers, and takes a third of the time. Warnings are GCC's job.
lint: $(TOOLS)/ready $(PYTHON_TESTS)/ready
	@scripts/install-packages $(LINT_PACKAGES)
	@clang-format-16 --dry-run -Werror $(CODE)
	$(TOOLS)/bin/ruff check . && $(TOOLS)/bin/ruff format --check .
	$(TOOLS)/bin/mypy bench docs examples python/flashover tests/manual.py
	$(MAKE) BUILD=build/lint configure \
		CMAKE_OPTIONS="-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON $(WITH_PYTHON)"
	@clang++-22 -std=c++20 -fpch-instantiate-templates -include random -include gtest/gtest.h \
		-x c++-header cmake/common.hpp -o build/lint/common.pch
	@sed -n 's/^ *"file": "\(.*\.cpp\)".*/\1/p' build/lint/compile_commands.json | \
		grep -vF '$(CURDIR)/build/' | sort -u | \
		xargs -d '\n' -P $(JOBS) -n 1 clang-tidy-22 -p build/lint --quiet $(addprefix --extra-arg=, \
		-w -fno-caret-diagnostics -include-pch $(CURDIR)/build/lint/common.pch -Xclang -fno-validate-pch)

format: $(TOOLS)/ready
	@clang-format-16 -i $(CODE)
	$(TOOLS)/bin/ruff format .

clean:
	rm -rf build
