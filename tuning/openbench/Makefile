# OpenBench runs `make EXE=name [EVALFILE=network]` here. It has no way to ask for a feature, and its SPSA needs
# the search parameters as options, so all of its builds have them.

EXE ?= ferz

.PHONY: engine

engine:
	$(MAKE) -C ../.. engine FEATURES=tune EXE="tuning/openbench/$(EXE)"
