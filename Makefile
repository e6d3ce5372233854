# Builds for OpenBench and for release. To build for yourself, `cargo build --release` is enough.
#
#   make [EXE=name] [EVALFILE=network] [FEATURES=tune]    the engine, in this folder
#   make pgo [EXE=name]                                   the same, profile-guided
#   make dist [TARGET=x86_64-pc-windows-gnu]              an archive in target/dist
#   make web                                              the web page, in target/web

EXE ?= ferz
CARGO ?= cargo
PROFDATA ?= llvm-profdata
TARGET ?= $(shell rustc --print host-tuple)
export FERZ_EVALFILE = $(EVALFILE)

SUFFIX = $(if $(findstring windows,$(TARGET)),.exe)
BINARY = target/$(TARGET)/release/ferz$(SUFFIX)
BUILD = $(CARGO) build --release --locked -p ferz --target $(TARGET) --target-dir target --features "$(FEATURES)"
PROFILE = $(CURDIR)/target/pgo
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PACKAGE = ferz-$(VERSION)-$(TARGET)
STAGE = target/dist/$(PACKAGE)

.PHONY: engine pgo dist web

engine:
	$(BUILD)
	cp $(BINARY) "$(EXE)$(SUFFIX)"

# llvm-profdata must be of the LLVM version that `rustc -vV` names.
pgo:
	rm -rf "$(PROFILE)"
	CARGO_ENCODED_RUSTFLAGS="-Cprofile-generate=$(PROFILE)" $(BUILD)
	$(BINARY) bench 15
	$(PROFDATA) merge -o "$(PROFILE)/merged.profdata" "$(PROFILE)"
	CARGO_ENCODED_RUSTFLAGS="-Cprofile-use=$(PROFILE)/merged.profdata" $(BUILD)
	cp $(BINARY) "$(EXE)$(SUFFIX)"

# The archive holds the licence texts of every crate linked into the binary, and of Rust's standard library.
# The tablebase prober's crates come without theirs, so docs/ has the GPL.
dist:
	$(BUILD)
	rm -rf $(STAGE) $(STAGE).*
	mkdir -p $(STAGE)/licences/rust
	cp -R $(BINARY) README.md LICENSE docs $(STAGE)
	mv $(STAGE)/docs/GPL-3.0.txt $(STAGE)/licences
	cp "$$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" $(STAGE)/licences/rust
	$(CARGO) vendor --quiet --locked --versioned-dirs target/vendor
	$(CARGO) tree --locked -p ferz --target $(TARGET) --edges normal,no-proc-macro --prefix none > target/dist/crates
	for crate in $$(awk '$$1 != "ferz" { print $$1 "-" substr($$2, 2) }' target/dist/crates | sort -u); do \
		mkdir $(STAGE)/licences/$$crate && \
		find target/vendor/$$crate -maxdepth 1 \( -iname 'licen[cs]e*' -o -iname 'copy*' -o -iname 'notice*' \) \
			-exec cp -R {} $(STAGE)/licences/$$crate \; || exit 1; \
	done
	find $(STAGE)/licences -type d -empty -delete
	cd target/dist && $(if $(SUFFIX),zip -qr $(PACKAGE).zip,tar czf $(PACKAGE).tar.gz) $(PACKAGE)

web:
	web/build
