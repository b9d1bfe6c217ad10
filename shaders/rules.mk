# make check-browser   the page of `taa diff --html` in Chromium; its screenshots go to build/screenshots

# The compiler's own list of dependencies leaves out what the assembler includes.
$(call objects,cli/diff_html.c): $(wildcard cli/diff_page.*)

.PHONY: check-browser
check-browser: $(BUILD)/taa
	@TAA=$(abspath $(BUILD)/taa) SCREENSHOTS=$(abspath $(BUILD))/screenshots /usr/bin/python3 -B tests/browser/page.py
