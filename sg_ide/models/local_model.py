"""An ONNX sentence-embedding model, from the Hugging Face hub by name or from a folder.

Only its graph and its tokenizer are read, so no code of the model's publisher runs.
"""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sg_ide.errors import SgError

MAX_TOKENS = 128
TOKENIZER_FILE = "tokenizer.json"
GRAPH_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")

Vectors = NDArray[np.float32]

_NEEDED = f"{TOKENIZER_FILE} and one of {', '.join(GRAPH_FILES)}"
_FATAL_ONLY = 4

# ONNX Runtime reports usage to its maker from the moment it is imported, unless told not to.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


class ModelFiles(NamedTuple):
    name: str
    tokenizer: str
    graph: str


class LocalModel:
    is_local = True

    def __init__(self, files: ModelFiles, threads: int = 0) -> None:
        """With 0 threads, all cores are used."""
        import onnxruntime
        import tokenizers

        status = os.stat(files.graph)
        # On the hub the real path is a hash of the content. In a folder the time stands for it.
        version = status.st_mtime_ns if os.path.isabs(files.name) else ""
        self.identity = f"{files.name} {os.path.basename(os.path.realpath(files.graph))} {version}"
        self._name = files.name
        self._truncation = tokenizers.Truncation(max_length=MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = _FATAL_ONLY
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(files.tokenizer).compile()
            self._session = onnxruntime.InferenceSession(files.graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower class for a damaged file.
            raise SgError(f"The model {files.name} cannot be loaded: {_first_line(error)}") from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One at a time: nothing is spent on padding, and a quantized model's output depends on its batch.
        try:
            return np.stack([self._vector(text) for text in texts])
        except Exception as error:
            raise SgError(f"The model {self._name} does not embed text: {_first_line(error)}") from error

    def _vector(self, text: str) -> Vectors:
        tokens = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        inputs = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        feed = {each.name: np.array([inputs[each.name]], np.int64) for each in self._session.get_inputs()}
        output = self._session.run(None, feed)[0][0]
        return np.asarray(output.mean(axis=0) if output.ndim == 2 else output, np.float32)


@lru_cache(maxsize=1)
def load_model(files: ModelFiles) -> LocalModel:
    return LocalModel(files)


def model_files(name: str, *, may_download: bool) -> ModelFiles:
    """Only an absolute path is a folder: a repository could hold one that is spelled like a hub name."""
    folder = os.path.expanduser(name)
    if os.path.isabs(folder):
        files = _find(folder, lambda file: _in_folder(folder, file))
        if files is None:
            raise SgError(f"{folder} is not a model's folder.", f"It needs {_NEEDED}.")
        return files
    from huggingface_hub.errors import HFValidationError

    try:
        files = _find(name, lambda file: _downloaded(name, file))
    except HFValidationError:
        raise SgError(f"`embeddings.model` takes owner/name or an absolute path, not {name!r}.") from None
    if files is None and not may_download:
        raise SgError(f"The model {name} is not on this machine.", "`sg-ide warm` downloads it.")
    files = files or _find(name, lambda file: _download(name, file))
    if files is None:
        raise SgError(f"{name} could not be downloaded.", f"Check the network, and that it has {_NEEDED}.")
    return files


def _find(name: str, locate: Callable[[str], str | None]) -> ModelFiles | None:
    tokenizer = locate(TOKENIZER_FILE)
    graph = tokenizer and next(filter(None, map(locate, GRAPH_FILES)), None)
    return ModelFiles(name, tokenizer, graph) if tokenizer and graph else None


def _in_folder(folder: str, file: str) -> str | None:
    path = os.path.join(folder, file)
    return path if os.path.isfile(path) else None


def _downloaded(name: str, file: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(name, file)
    return path if isinstance(path, str) else None


def _download(name: str, file: str) -> str | None:
    import httpx2
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        return hf_hub_download(name, file)
    except EntryNotFoundError:
        return None
    except httpx2.HTTPError as error:
        raise SgError(f"{name} could not be downloaded: {_first_line(error)}") from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300]
