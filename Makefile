# The recipe's targets. Each is one call of the CLI; docs/recipe.md explains them.

HISTORY_BENCH ?= .
HISTORY_PROJECT ?= demo
HISTORY_CANDIDATES ?= $(if $(filter demo,$(value HISTORY_PROJECT)),careful)
HISTORY_PREPARE_FIRST_CELL ?= 1
HISTORY_PREPARE_ALL_CELLS ?= 0
HISTORY_PENDING_REASON ?= the provider is not set up on this machine

# Values reach the shell as variables, so quotes and dollar signs in them stay text.
override HISTORY_PENDING_REASON := $(value HISTORY_PENDING_REASON)
override HISTORY_REPO_DIR := $(value HISTORY_REPO_DIR)
export HISTORY_BENCH HISTORY_PROJECT HISTORY_BUGS HISTORY_CANDIDATES HISTORY_REPO_DIR HISTORY_PENDING_REASON

bakeoff = node dist/bakeoff.js -C "$$HISTORY_BENCH"
cells = --project "$$HISTORY_PROJECT" \
	$(if $(HISTORY_BUGS),--bug "$$HISTORY_BUGS") \
	$(if $(HISTORY_CANDIDATES),--candidate "$$HISTORY_CANDIDATES") \
	$(if $(HISTORY_REPO_DIR),--repo-dir "$$HISTORY_REPO_DIR")
prepare = $(if $(filter 1,$(HISTORY_PREPARE_ALL_CELLS)),all,$(if $(filter 0,$(HISTORY_PREPARE_FIRST_CELL)),none,first))

.PHONY: setup repo-history-capsules history-smoke history-pending-smoke

setup:
	@node scripts/setup.mjs

repo-history-capsules: setup
	@$(bakeoff) capsules

history-smoke: setup
	@$(bakeoff) smoke $(cells) --prepare $(prepare)

history-pending-smoke: setup
	@$(bakeoff) pending --rehearse $(cells) --reason "$$HISTORY_PENDING_REASON"
