#!/usr/bin/env bash
# The paper's experiments with one seed, the most telling first. Run it again to resume.
#
#   benchmarks/paper_runs.sh CORPORA WEIGHTS [MODEL...]
#
# CORPORA holds ed-acl-2014.zip, ed-emnlp-2015.zip and ed-acl-2018.zip.
# WEIGHTS receives the pre-trained models and the caches (about 2 GB while BERT trains).
# With MODELs, it does only their runs. Runs of different models may go on side by side.
# CORES limits the cores (default: all). RESULTS is where results go (default: WEIGHTS/evaluation).
set -euo pipefail

if (($# < 2)); then
  echo "Usage: $0 CORPORA WEIGHTS [MODEL...]" >&2
  exit 2
fi
corpora=$1 weights=$2
shift 2
known="bert bilstm-pre bilstm-direct bilstm-fine"
wanted=${*:-$known}
for model in $wanted; do
  [[ " $known " == *" $model "* ]] || { echo "There is no model $model. Choose from: $known." >&2; exit 2; }
done
results=${RESULTS:-$weights/evaluation}

# An experiment must not replace the model that a running installation serves.
export EVIDESK_DATA_DIR=$weights/data EVIDESK_MLFLOW_URL=

is_wanted() { [[ " $wanted " == *" $1 "* ]]; }

pretrain() {
  EVIDESK_THREADS=${CORES:-} evidesk pretrain "$1" "$corpora/ed-acl-2018.zip" --out "$weights/$1"
}

# evaluate "MODEL..." CORPUS OPTION...
evaluate() {
  local models=$1 corpus=$2 model
  shift 2
  for model in $models; do
    is_wanted "$model" || continue
    echo "== $(date +%T) $model $corpus $*"
    evidesk evaluate "$corpora/$corpus.zip" --model "$model" "$@" --out "$results" ${CORES:+--cores "$CORES"} \
      --base "bert=$weights/bert" --base "bilstm-pre=$weights/bilstm-pre"
  done
}

bilstms="bilstm-direct bilstm-fine"

# Table 5
if is_wanted bilstm-pre || is_wanted bilstm-fine; then pretrain bilstm-pre; fi
if is_wanted bert; then pretrain bert; fi
evaluate "bilstm-pre bert" ed-acl-2018

# Table 4 on 2015
evaluate "bert $bilstms" ed-emnlp-2015 --split test --labels paper

# Table 9 and the unsplit passages
evaluate bert ed-emnlp-2015 --labels paper --protocol reworded --protocol passages

# Table 4 again, on the labels that the product is judged by
evaluate "bert bilstm-direct" ed-emnlp-2015 --split test --labels aligned

# Tables 7 and 6 for the small topics (Figure 4d's is one), and Figure 4b
evaluate "bert $bilstms" ed-emnlp-2015 --split test --labels paper --protocol interactive --most-documents 6
evaluate "bert bilstm-fine" ed-acl-2014 --labels paper --protocol interactive --most-documents 6
evaluate "bert $bilstms" ed-emnlp-2015 --split test --labels paper --protocol interactive --topic 701

# Table 4 on 2014, and Table 8
evaluate "bert $bilstms" ed-acl-2014 --labels paper
evaluate "bert $bilstms" ed-emnlp-2015 --split overlap --labels paper
echo "== $(date +%T) finished"
