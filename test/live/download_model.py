"""Downloads one model's weights: download_model.py NAME FOLDER. It exits with 3 if the hub withholds the model."""

from __future__ import annotations

import importlib
import sys

FILES = ["model*.safetensors*", "config.json", "generation_config.json", "tokenizer*.json", "special_tokens_map.json"]


def is_withheld(error: BaseException | None) -> bool:
    while error is not None:
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404):
            return True
        error = error.__cause__
    return False


def main(name: str, folder: str) -> int:
    # Imported by name, as only this script's own environment has the package.
    hub = importlib.import_module("huggingface_hub")
    try:
        hub.snapshot_download(name, local_dir=folder, allow_patterns=FILES)
    except Exception as error:
        if is_withheld(error):
            return 3
        raise
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2]))
