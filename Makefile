# Builds for OpenBench and for release. To build for yourself, `cargo build --release` is enough.
#
#   make [EXE=name] [EVALFILE=network] [FEATURES=tune]    the engine, in this folder
#   make pgo [EXE=name]                                   the same, profile-guided
#   make dist [TARGET=x86_64-pc-windows-gnu]              an archive in target/dist; with PGO=yes, profile-guided
#   make web                                              the web page, in target/web
#   make dist-web                                         an archive of it in target/dist

EXE ?= ferz
CARGO ?= cargo
# From `rustup component add llvm-tools`. Any other must be of the LLVM version that `rustc -vV` names.
PROFDATA ?= $(shell rustc --print target-libdir)/../bin/llvm-profdata
TARGET ?= $(shell rustc --print host-tuple)
export FERZ_EVALFILE = $(EVALFILE)

SUFFIX = $(if $(findstring windows,$(TARGET)),.exe)
BINARY = target/$(TARGET)/release/ferz$(SUFFIX)
BUILD = $(CARGO) build --release --locked -p ferz --target $(TARGET) --target-dir target --features "$(FEATURES)"
PROFILE = $(CURDIR)/target/pgo
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PACKAGE = ferz-$(VERSION)-$(TARGET)
STAGE = target/dist/$(PACKAGE)

.PHONY: plain guided engine pgo web dist dist-web

engine: plain
pgo: guided
engine pgo:
	cp $(BINARY) "$(EXE)$(SUFFIX)"

plain:
	$(BUILD)

guided:
	rm -rf "$(PROFILE)"
	CARGO_ENCODED_RUSTFLAGS="-Cprofile-generate=$(PROFILE)" $(BUILD)
	$(BINARY) bench 15
	"$(PROFDATA)" merge -o "$(PROFILE)/merged.profdata" "$(PROFILE)"
	CARGO_ENCODED_RUSTFLAGS="-Cprofile-use=$(PROFILE)/merged.profdata" $(BUILD)

web:
	web/build

# The tablebase prober's crates come without their licence text, so docs/ has the GPL.
dist: $(if $(PGO),guided,plain)
	rm -rf $(STAGE) $(STAGE).*
	.ci/licences $(STAGE)/licences Cargo.toml $(TARGET)
	cp $(BINARY) $(STAGE)
	tar cf - LICENSE *.md docs tuning/*.md tuning/openings/README.md tests/data/README.md | tar xf - -C $(STAGE)
	mv $(STAGE)/docs/GPL-3.0.txt $(STAGE)/licences
	cd target/dist && $(if $(SUFFIX),zip -qr $(PACKAGE).zip,tar czf $(PACKAGE).tar.gz) $(PACKAGE)

dist-web: PACKAGE = ferz-$(VERSION)-web
dist-web: web
	rm -rf $(STAGE) $(STAGE).*
	.ci/licences $(STAGE)/licences web/Cargo.toml wasm32-unknown-unknown
	cp -R target/web/. LICENSE $(STAGE)
	cd target/dist && zip -qr $(PACKAGE).zip $(PACKAGE)
