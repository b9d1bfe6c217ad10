# make bench   the tables of docs/speed.md, with the peers in the same run
#              BENCH="--sections codecs,diff" passes options to bench/speed.py
.PHONY: bench

$(BUILD)/bench/floor: $(call objects,bench/floor.c) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(LIBRARIES)

bench: $(BUILD)/taa $(BUILD)/bench/floor
	@/usr/bin/python3 -B bench/speed.py --taa $(BUILD)/taa --floor $(BUILD)/bench/floor $(BENCH)
