#!/usr/bin/env bash
# Runs a demo study's judges on its items, in the order of their files, and rewrites verdicts.csv.
# Usage: data/record_verdicts.sh data/support-bot
set -euo pipefail
folder=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export WORKBENCH_DB=$scratch/recording.db

workbench create recording --rubric "$folder/rubric.toml"
workbench import items recording "$folder/items.jsonl"
for judge in "$folder"/judges/*.toml; do
  workbench run recording --judge-file "$judge"
done
workbench export verdicts recording --out "$folder/verdicts.csv"
