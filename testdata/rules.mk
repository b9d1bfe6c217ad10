# make demo   renders a capture, resolves it, and sets input, result and truth side by side, all in build/demo
DEMO := $(BUILD)/demo
DEMO_SCENE := plaza --size 480x270
DEMO_FRAME := 0024
# The top left corner of the enlarged part.
DEMO_CROP := 335 158

.PHONY: demo

$(BUILD)/side_by_side: $(call objects,testdata/side_by_side.c) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(LIBRARIES)

demo: $(BUILD)/taa $(BUILD)/side_by_side
	$(BUILD)/taa synth $(DEMO_SCENE) --frames 24 --truth-frames 24 -o $(DEMO)/capture
	$(BUILD)/taa resolve $(DEMO)/capture -o '$(DEMO)/resolved/frame.####.png' -o '$(DEMO)/resolved/frame.####.exr'
	@$(BUILD)/side_by_side $(DEMO)/capture/color.$(DEMO_FRAME).exr $(DEMO)/resolved/frame.$(DEMO_FRAME).exr \
		$(DEMO)/capture/truth.$(DEMO_FRAME).exr $(DEMO_CROP) $(DEMO)/side-by-side.png
	@echo "Input, result and truth: $(DEMO)/side-by-side.png"
