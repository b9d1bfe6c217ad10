# make check          C tests (tests/unit, tests/passes) and command-line tests (tests/cli)
# make check-shared   the same kinds of test on the reference data in SHARED (tests/shared)
# make check-models   the resolvers' shaders against the models that they were trained as
# make lint           format, static analysis, layering, shaders, scripts and man pages
#                     FILES="a.c b.h" restricts it to those files
SHARED ?= ../shared

test_programs = $(patsubst %.c,$(BUILD)/%,$(wildcard $(1)))
TEST_PROGRAMS := $(call test_programs,tests/unit/*.c tests/passes/*.c)
SHARED_TEST_PROGRAMS := $(call test_programs,tests/shared/*.c)
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
RUN_TESTS = TAA=$(abspath $(BUILD)/taa) SHARED=$(abspath $(SHARED)) SANITIZE=$(SANITIZE) tests/run

.PHONY: check check-shared check-models lint

$(TEST_PROGRAMS) $(SHARED_TEST_PROGRAMS): %: %.c.o $(TEST_SUPPORT) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(LIBRARIES) -lcmocka

check: $(BUILD)/taa $(TEST_PROGRAMS)
	@$(RUN_TESTS) $(TEST_PROGRAMS) $(wildcard tests/cli/*.bats)

check-shared: $(BUILD)/taa $(SHARED_TEST_PROGRAMS)
	@$(RUN_TESTS) $(SHARED_TEST_PROGRAMS) $(wildcard tests/shared/*.bats)

check-models: $(BUILD)/taa
	@$(RUN_TESTS) tests/models/parity.py

lint: $(if $(FILES),,$(BUILD)/taa)
	@C_FLAGS="-std=c11 $(PREPROCESS) $(C_WARNINGS)" CXX_FLAGS="-std=c++17 $(PREPROCESS) $(OPENEXR_FLAGS)" \
		SPIRV=$(SPIRV) tests/lint $(FILES)
