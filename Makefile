# Builds build/taa. Other targets come from each folder's rules.mk.
#   make setup GOAL...   install the Debian packages that the goals need, then make them
#   make SANITIZE=1 ...  the same under ASan and UBSan, in build/sanitize

VERSION := 0.1.0

BUILD_PACKAGES := gcc g++ make pkg-config glslc libvulkan-dev libvulkan-volk-dev libvulkan1 \
	mesa-vulkan-drivers libpng-dev libtinyexr-dev libopenexr-dev libcjson-dev libdeflate-dev \
	libisal-dev zlib1g-dev libxxhash-dev
CHECK_PACKAGES := libcmocka-dev bats vulkan-validationlayers jq ffmpeg pngcheck openimageio-tools \
	libxml2-utils mandoc python3 python3-numpy python3-openimageio
LINT_PACKAGES := clang-format clang-tidy spirv-tools shellcheck flake8 mypy
# For the checks that stay outside `make check`; each is named after its goal.
PACKAGES_check := $(CHECK_PACKAGES)
PACKAGES_check-shared := $(CHECK_PACKAGES) python3-skimage
PACKAGES_check-browser := $(CHECK_PACKAGES) chromium chromium-driver python3-selenium
PACKAGES_check-blender := $(CHECK_PACKAGES) blender
PACKAGES_check-farm := $(CHECK_PACKAGES) parallel slurmctld slurmd slurm-client munge
PACKAGES_check-install := $(CHECK_PACKAGES) dpkg-dev git man-db zsh fish bash-completion
PACKAGES_lint := $(CHECK_PACKAGES) $(LINT_PACKAGES)
PACKAGES_fuzz := clang libclang-rt-dev
PACKAGES_deb := dpkg-dev binutils
PACKAGES_bench := $(CHECK_PACKAGES)
PACKAGES_quality := python3 python3-numpy
PACKAGES_weights := python3 python3-numpy python3-torch
PACKAGES_check-models := $(PACKAGES_weights)

BUILD := build$(if $(SANITIZE),/sanitize)
SPIRV := build/spirv
MAKEFLAGS += --jobs=$(shell nproc) --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:

CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
WERROR ?= $(if $(CI),-Werror)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
C_WARNINGS := $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
SANITIZERS := $(if $(SANITIZE),-O1 -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
PREPROCESS = -I. -D_GNU_SOURCE -DTAA_VERSION='"$(VERSION)"' $(CPPFLAGS)
OPENEXR_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I OpenEXR))
COMPILE_C = $(CC) -std=c11 $(PREPROCESS) $(C_WARNINGS) $(WERROR) $(CFLAGS) $(SANITIZERS)
COMPILE_CXX = $(CXX) -std=c++17 $(PREPROCESS) $(OPENEXR_FLAGS) $(WARNINGS) $(WERROR) $(CXXFLAGS) $(SANITIZERS)
LINK = $(CXX) $(SANITIZERS) -Wl,--as-needed $(LDFLAGS)
LIBRARIES = -ltinyexr $(shell pkg-config --libs OpenEXR libpng libcjson libdeflate libisal zlib libxxhash) \
	-lm -ldl -pthread

objects = $(patsubst %,$(BUILD)/%.o,$(1))
LIBRARY_SOURCES := $(wildcard $(foreach folder,base formats gpu engine,$(folder)/*.c $(folder)/*/*.c $(folder)/*.cc))
CLI_SOURCES := $(wildcard cli/*.c)
SHADERS := $(wildcard shaders/*.comp shaders/*.vert shaders/*.frag)
SHADER_OBJECTS := $(patsubst shaders/%,$(SPIRV)/%.o,$(SHADERS))
# Everything but main(), so that tests and benchmarks link what they need.
ARCHIVE := $(BUILD)/libtaa.a

.PHONY: all setup clean
all: $(BUILD)/taa

include $(wildcard */rules.mk)

# With `setup` among the goals, nothing is built before the packages are there.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))
WANTED_PACKAGES := $(sort $(BUILD_PACKAGES) $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal))))
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

setup:
	@missing=$$(for package in $(WANTED_PACKAGES); do \
		dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; done); \
	if [ -n "$$missing" ]; then \
		$(AS_ROOT) apt-get update -qq && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $$missing; \
	fi

$(BUILD)/taa: $(call objects,cli/main.c) $(ARCHIVE)
	$(LINK) -o $@ $^ $(LIBRARIES)

$(ARCHIVE): $(call objects,$(LIBRARY_SOURCES) $(filter-out cli/main.c,$(CLI_SOURCES))) $(SHADER_OBJECTS)
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/%.c.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(COMPILE_C) -MMD -MP -c -o $@ $<

$(BUILD)/%.cc.o: %.cc | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "  CXX   $<"
	@$(COMPILE_CXX) -MMD -MP -c -o $@ $<

$(SPIRV)/%.spv: shaders/% | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo "  GLSL  $<"
	@glslc --target-env=vulkan1.2 -O -Werror -I. -MD -MF $@.tmp -o $@ $<
	@sed 'p; s/^[^:]*: *//; s/$$/:/' $@.tmp >$@.d && rm $@.tmp

# shaders/blur.comp becomes `const struct gpu_shader blur_comp`.
$(SPIRV)/%.o: $(SPIRV)/%.spv gpu/embed.c.in gpu/shader.h
	@$(CC) -x c -I. $(CFLAGS) -DSYMBOL=$(subst .,_,$*) -DNAME='"$(basename $*)"' -DPATH='"$<"' \
		-c -o $@ gpu/embed.c.in

clean:
	rm -rf build

-include $(shell find $(BUILD) $(SPIRV) -type f -name '*.d' 2>/dev/null)
