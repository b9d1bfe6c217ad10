# make bench     the tables of docs/speed.md, with the peers in the same run
#                BENCH="--sections codecs,diff" passes options to bench/speed.py
# make quality   the tables of docs/quality.md; with SHARED/captures present, also the margins over FSR
# make weights   trains shaders/weights afresh; PYTHON should have a PyTorch that sees a GPU
PYTHON ?= /usr/bin/python3

.PHONY: bench quality weights

$(BUILD)/bench/floor: $(call objects,bench/floor.c) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(LIBRARIES)

bench: $(BUILD)/taa $(BUILD)/bench/floor
	@$(PYTHON) -B bench/speed.py --taa $(BUILD)/taa --floor $(BUILD)/bench/floor $(BENCH)

quality: $(BUILD)/taa
	@$(PYTHON) -B bench/quality.py --taa $(BUILD)/taa $(addprefix --captures=,$(wildcard $(SHARED)/captures))

weights: $(BUILD)/taa
	$(PYTHON) -B bench/train.py realtime --taa $(BUILD)/taa --minutes 15 --batch 28
	$(PYTHON) -B bench/train.py offline --taa $(BUILD)/taa --minutes 6 --batch 64
