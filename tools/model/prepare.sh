#!/usr/bin/env bash
# Installs llama.cpp and builds a tiny instruction-tuned model, for trying Testwright against a real server.
# Needs micromamba and Python 3. Finished steps are skipped.
set -euo pipefail

usage='usage: prepare.sh LLAMA_DIR MODELS_DIR'
llama=${1:?$usage}
models=${2:?$usage}
name=SmolLM2-135M-Instruct
model=$models/smollm2-135m-instruct.gguf

if [[ ! -x $llama/bin/llama-server ]]; then
  micromamba create --yes --prefix "$llama" --channel conda-forge llama.cpp
fi

if [[ ! -f $model ]]; then
  python3 -m venv "$models/venv"
  "$models/venv/bin/pip" install --quiet gguf huggingface_hub ml_dtypes safetensors
  "$models/venv/bin/hf" download "HuggingFaceTB/$name" --local-dir "$models/$name" \
    config.json tokenizer.json tokenizer_config.json model.safetensors
  "$models/venv/bin/python" "$(dirname "$0")/to_gguf.py" "$models/$name" "$model.f16"
  "$llama/bin/llama-quantize" "$model.f16" "$model.part" Q8_0
  rm "$model.f16"
  mv "$model.part" "$model"
fi

echo "Serve it with: testwright model serve $model --llama-server $llama/bin/llama-server"
