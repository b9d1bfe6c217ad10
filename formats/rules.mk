# make fuzz            libFuzzer under ASan and UBSan on each parser in tests/fuzz, FUZZ_SECONDS each;
#                      an input that fails is saved in build/fuzz
# make check-blender   the Blender script, with Blender
FUZZ_SECONDS ?= 30
FUZZERS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SEEDS_exr := testdata/exr

.PHONY: fuzz run-fuzzers $(FUZZERS:%=run-fuzzer-%) check-blender

fuzz: | $(filter setup,$(MAKECMDGOALS))
	@$(MAKE) --no-print-directory BUILD=build/fuzz CC=clang CXX=clang++ WERROR= CFLAGS='-O1 -g' \
		SANITIZERS='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' run-fuzzers

$(FUZZERS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.c.o \
		$(call objects,$(filter base/% formats/%,$(LIBRARY_SOURCES)))
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

run-fuzzers: $(FUZZERS:%=run-fuzzer-%)

$(FUZZERS:%=run-fuzzer-%): run-fuzzer-%: $(BUILD)/fuzz-%
	@mkdir -p $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=10 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* $(or $(FUZZ_SEEDS_$*),tests/fuzz/seeds/$*) >$(BUILD)/$*.log 2>&1 || \
		{ tail -n 60 $(BUILD)/$*.log; false; }
	@echo "ok   fuzz $*: $$(tail -n 1 $(BUILD)/$*.log)"

check-blender: $(BUILD)/taa
	@$(RUN_TESTS) $(wildcard tests/blender/*.bats)
