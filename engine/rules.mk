# make check-farm   the recipes of docs/farms.md, run by GNU parallel and by a one-node Slurm
.PHONY: check-farm
check-farm: $(BUILD)/taa
	@tests/farm/with-slurm env $(RUN_TESTS) $(wildcard tests/farm/*.bats)
