# make manuals         the man pages and shell completions, in build/share
# make install         under PREFIX, staged in DESTDIR if that is set; `make uninstall` undoes it
# make deb             build/taa_VERSION_ARCH.deb
# make check-install   completions in the real shells, then the package and a clone, away from the checkout
PREFIX ?= /usr/local

DESCRIBE := $(BUILD)/describe
GENERATED := $(BUILD)/share
MAN_PAGES := $(patsubst man/%,$(GENERATED)/%,$(wildcard man/*.[15]))
COMPLETIONS := $(addprefix $(GENERATED)/taa.,bash zsh fish)

# Debian's zsh looks in one folder under /usr and in another under any other prefix.
ZSH_FUNCTIONS = share/zsh/$(if $(filter /usr /usr/,$(PREFIX)),vendor-completions,site-functions)

# SOURCE:TARGET, with TARGET under the prefix. Executable sources stay executable.
into = $(foreach file,$(wildcard $(1)),$(file):$(2)/$(notdir $(file)))
INSTALLED = $(BUILD)/taa:bin/taa \
	$(foreach page,$(MAN_PAGES),$(page):share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(GENERATED)/taa.bash:share/bash-completion/completions/taa \
	$(GENERATED)/taa.zsh:$(ZSH_FUNCTIONS)/_taa \
	$(GENERATED)/taa.fish:share/fish/vendor_completions.d/taa.fish \
	$(call into,formats/blender/*.py docs/recipes/*,share/taa) \
	$(call into,README.md CHANGELOG.md LICENSE,share/doc/taa) \
	$(call into,docs/*.md docs/*.png,share/doc/taa/docs)
INSTALL_FILES = for pair in $(INSTALLED); do \
		source=$${pair%:*}; mode=644; test -x $$source && mode=755; \
		install -D -m $$mode $$source "$(DESTDIR)$(PREFIX)/$${pair\#*:}" || exit; \
	done

.PHONY: manuals install uninstall deb check-install

$(DESCRIBE): $(call objects,$(wildcard cli/describe/*.c)) $(ARCHIVE)
	@$(LINK) -o $@ $^ $(LIBRARIES)

$(MAN_PAGES): $(GENERATED)/%: man/% $(DESCRIBE)
	@mkdir -p $(@D)
	@$(DESCRIBE) $< >$@

$(COMPLETIONS): $(GENERATED)/taa.%: $(DESCRIBE)
	@mkdir -p $(@D)
	@$(DESCRIBE) $* >$@

manuals: $(MAN_PAGES) $(COMPLETIONS)
check: manuals

install: $(BUILD)/taa manuals
	@$(INSTALL_FILES)
	@echo "installed taa $(VERSION) in $(DESTDIR)$(PREFIX)"

uninstall:
	@for pair in $(INSTALLED); do rm -f "$(DESTDIR)$(PREFIX)/$${pair#*:}" || exit; done
	@for folder in taa doc/taa/docs doc/taa; do \
		rmdir "$(DESTDIR)$(PREFIX)/share/$$folder" 2>/dev/null || true; \
	done

deb: override PREFIX := /usr
deb: override DESTDIR := $$work/debian/taa
deb: $(BUILD)/taa manuals
	@work=$$(mktemp -d) && trap 'rm -rf "$$work"' EXIT && $(INSTALL_FILES) && \
		cli/package/make-deb "$$work" $(VERSION) $(BUILD)

check-install: deb
	@DEB=$(abspath $(BUILD))/taa_$(VERSION)_$$(dpkg --print-architecture).deb \
		$(RUN_TESTS) $(wildcard tests/install/*.bats)
