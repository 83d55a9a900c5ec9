"""MiniLM on ONNX Runtime and OpenVINO, tuned as TAG's encoder is: sorted batches, and one for each core."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from tag_core.base.workers import worker_count
from tag_core.embed.cpu.bert import BATCH_TOKENS

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"

Encode = Callable[[Sequence[str]], np.ndarray]
Run = Callable[[dict[str, np.ndarray]], np.ndarray]  # from padded tokens to their last hidden states


def peers(tokenizer: Tokenizer, scratch: Path) -> dict[str, Encode]:
    """Those that are installed, by name."""
    runs: dict[str, Run] = {}
    for package, variants in (("onnxruntime", _onnx_runtime), ("openvino", _openvino)):
        if find_spec(package):
            runs.update(variants(hf_hub_download(ONNX_MODEL, "onnx/model.onnx"), scratch))
        else:
            print(f"{package} is not installed, and is left out", file=sys.stderr)
    return {name: partial(_encode, tokenizer, run) for name, run in runs.items()}


def _onnx_runtime(model: str, scratch: Path) -> Iterator[tuple[str, Run]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from onnx import TensorProto
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    onnxruntime.disable_telemetry_events()
    fused, rounded = scratch / "fp32.onnx", scratch / "int8.onnx"
    optimize_model(model, "bert").save_model_to_file(str(fused))
    types = {"DefaultTensorType": TensorProto.FLOAT}
    quantize_dynamic(fused, rounded, per_channel=True, reduce_range=True, extra_options=types)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    for path in (fused, rounded):
        session = onnxruntime.InferenceSession(path, options)
        yield f"ONNX Runtime, {path.stem}", partial(lambda model, inputs: model.run(None, inputs)[0], session)


def _openvino(model: str, scratch: Path) -> Iterator[tuple[str, Run]]:
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # it would report the import
    import openvino

    streams = {"NUM_STREAMS": worker_count(), "INFERENCE_NUM_THREADS": worker_count()}
    compiled = openvino.Core().compile_model(model, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT", **streams})

    def run(inputs: dict[str, np.ndarray]) -> np.ndarray:
        request = compiled.create_infer_request()
        request.start_async(inputs)
        request.wait()
        return request.get_output_tensor(0).data.copy()

    kind = compiled.get_property("INFERENCE_PRECISION_HINT").get_type_name()
    yield f"OpenVINO, {kind.replace('f32', 'fp32')}", run


def _encode(tokenizer: Tokenizer, run: Run, texts: Sequence[str]) -> np.ndarray:
    tokens = [encoding.ids for encoding in tokenizer.encode_batch_fast(list(texts))]
    order, batches = np.argsort([-len(ids) for ids in tokens]), []
    left = [tokens[row] for row in order]
    while left:
        count = BATCH_TOKENS // len(left[0])
        batches.append(left[:count])
        del left[:count]

    def pooled(batch: list[list[int]]) -> np.ndarray:
        mask = np.arange(len(batch[0])) < np.array([[len(ids)] for ids in batch])
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(batch)
        states = run({"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": ids * 0})
        return (mask[:, None].astype(np.float32) @ states)[:, 0]

    with ThreadPoolExecutor(worker_count()) as pool:
        sums = np.concatenate(list(pool.map(pooled, batches)))[np.argsort(order)]
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)
