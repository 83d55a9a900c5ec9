"""A mean-pooled BERT, such as MiniLM, tuned for the CPU.

Texts are sorted by length and packed into small batches, and each core works on a batch of its own.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from tag_core.embed.cpu.bert import BATCH_TOKENS, Bert, Kernels, has_onednn
from tag_core.embed.model_config import config, prompts, special_options
from tag_core.embed.precision import float_type
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.vectors import Encoded

VARIED_TOKENS = 12  # in a text with fewer different tokens, int8's errors do not average out


def is_plain_bert(folder: Path) -> bool:
    """Whether `PackedBert` computes the same as sentence-transformers for this model."""
    model, pooling = config(folder, "config.json"), config(folder, "1_Pooling/config.json")
    modules = [module["type"].rpartition(".")[2] for module in config(folder, "modules.json")]
    modes = [
        value if key == "pooling_mode" else key
        for key, value in pooling.items()
        if key.startswith("pooling_mode") and value
    ]
    return (
        modules in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        and modes in (["mean"], ["pooling_mode_mean_tokens"])
        and pooling.get("include_prompt", True)
        and (model.get("architectures"), model.get("hidden_act")) == (["BertModel"], "gelu")
        and model.get("position_embedding_type", "absolute") == "absolute"
        and not model.get("is_decoder")
        and not special_options(folder)
        and all((folder / name).is_file() for name in ("tokenizer.json", "model.safetensors"))
    )


class PackedBert:
    def __init__(self, folder: Path, settings: EmbedSettings) -> None:
        self.shareable = torch.get_num_threads() == 1
        self._may_round = settings.precision == "auto" and has_onednn()
        kind = torch.float32 if self._may_round else float_type(settings)
        weights = {
            name: tensor.to(kind)
            for name, tensor in load_file(folder / "model.safetensors").items()
            if tensor.is_floating_point()
        }
        self.parameters = sum(tensor.numel() for tensor in weights.values())
        self.bert = Bert(weights, config(folder, "config.json"))
        self._floats = Kernels([dense.prepared() for dense in self.bert.dense])
        own_limit = config(folder, "sentence_bert_config.json").get("max_seq_length") or config(
            folder, "tokenizer_config.json"
        ).get("model_max_length", self.bert.longest)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(settings.max_tokens, own_limit, self.bert.longest))
        self._prompts = prompts(folder, settings)

    @cached_property
    def integers(self) -> Kernels | None:
        """The model's maps in int8, where that is allowed and accurate. Making them takes a few seconds."""
        if not self._may_round:
            return None
        from tag_core.embed.cpu.quantise import quantised

        with _one_thread_each(1) as pool:  # the thread count would change how sums are rounded
            return pool.submit(quantised, self.bert, self._floats, self._tokenizer).result()

    def encode(self, texts: Sequence[str], query: bool = False) -> Encoded:
        prompt = self._prompts.query if query else self._prompts.mail
        encodings = self._tokenizer.encode_batch_fast([(prompt + text).strip() for text in texts])
        tokens = [encoding.ids for encoding in encodings]
        varied = np.array([not query and len(set(ids)) >= VARIED_TOKENS for ids in tokens], bool)
        jobs = [
            (batch, self.integers or self._floats) for batch in _batches(tokens, np.flatnonzero(varied))
        ] + [(batch, self._floats) for batch in _batches(tokens, np.flatnonzero(~varied))]
        vectors = np.empty((len(texts), self.bert.dimensions), np.float32)

        def run(batch: list[int], kernels: Kernels) -> None:
            vectors[batch] = self.bert([tokens[row] for row in batch], kernels).numpy()

        with _one_thread_each(torch.get_num_threads()) as pool:
            list(pool.map(lambda job: run(*job), jobs))
        return Encoded(vectors, np.array([bool(encoding.overflowing) for encoding in encodings]))


@contextmanager
def _one_thread_each(workers: int) -> Iterator[ThreadPoolExecutor]:
    """A pool whose workers keep torch to a single thread."""
    before = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(before)


def _batches(tokens: list[list[int]], rows: Iterable[int]) -> Iterator[list[int]]:
    """The rows, longest text first. Shorter ones fill a batch up, as oneDNN compiles anew for each size."""

    def length(row: int) -> int:
        return len(tokens[row])

    left = sorted(rows, key=length)
    while left:
        batch = [left.pop()]
        room = BATCH_TOKENS - length(batch[0])
        while fitting := bisect_right(left, room, key=length):
            batch.append(left.pop(fitting - 1))
            room -= length(batch[-1])
        yield batch
