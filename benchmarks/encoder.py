"""TAG's encoder beside stock and tuned peers, on identical texts: `python -m benchmarks.encoder CASE`"""

import argparse
import tempfile
import time
import timeit
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

from benchmarks.peers import Encode, peers
from tag_core.base.store import read_table
from tag_core.embed.cpu.int8 import byte_product
from tag_core.embed.cpu.packed_bert import PackedBert
from tag_core.embed.cpu.quantise import LEAST_COSINE
from tag_core.embed.model_files import locate
from tag_core.embed.precision import has_bf16
from tag_core.embed.settings import EmbedSettings

STOCK, OURS = "Stock sentence-transformers", "TAG"
TURNS = 4  # the encoders take turns, so that a slow spell of the machine falls on all of them


@dataclass(frozen=True)
class Result:
    texts_per_second: float
    cosines: np.ndarray  # to the stock vectors


class Encoders:
    def __init__(self, settings: EmbedSettings) -> None:
        """Every encoder gets the token limit of `settings`."""
        stock = SentenceTransformer(str(folder := locate(settings.model)), device="cpu")
        stock.max_seq_length = settings.max_tokens
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(settings.max_tokens)
        self._ours = PackedBert(folder, settings)
        floats = settings.model_copy(update={"precision": "bf16" if has_bf16() else "fp32"})
        with tempfile.TemporaryDirectory() as scratch:
            self._peers = peers(self._tokenizer, Path(scratch))
        self.ways: dict[str, Encode] = {
            STOCK: stock.encode,
            **self._peers,
            f"{OURS}, {floats.precision}": partial(_vectors, PackedBert(folder, floats)),
            OURS: partial(_vectors, self._ours),
        }

    def measure(self, texts: Sequence[str], names: Sequence[str] = ()) -> dict[str, Result]:
        """Loading is left out. `names` must start with STOCK, and by default holds every way."""
        seconds = dict.fromkeys(names or self.ways, 0.0)
        vectors = {name: np.empty((len(texts), self._ours.bert.dimensions)) for name in seconds}
        for name in seconds:
            self.ways[name](texts[:32])
        for turn in range(TURNS):
            for name in seconds:
                start = time.perf_counter()
                vectors[name][turn::TURNS] = self.ways[name](texts[turn::TURNS])
                seconds[name] += time.perf_counter() - start
        return {n: Result(len(texts) / seconds[n], (vectors[n] * vectors[STOCK]).sum(1)) for n in seconds}

    def best_peer(self, results: dict[str, Result]) -> str | None:
        """The fastest that keeps the cosine."""
        true = [name for name in self._peers if results[name].cosines.mean() >= LEAST_COSINE]
        return max(true, key=lambda name: results[name].texts_per_second, default=None)

    def report(self, texts: Sequence[str]) -> dict[str, Result]:
        results = self.measure(texts)
        print("\n| Encoder | Texts a second | Times stock | Mean cosine | Lowest |\n|---|---|---|---|---|")
        for name, result in results.items():
            rate, cosines = result.texts_per_second, result.cosines
            times = rate / results[STOCK].texts_per_second
            print(f"| {name} | {rate:.0f} | {times:.2f} | {cosines.mean():.4f} | {cosines.min():.4f} |")
        lengths = np.array([len(encoding) for encoding in self._tokenizer.encode_batch_fast(list(texts))])
        dense = self._ours.bert.dense
        work = 2 * sum(layer.weight.numel() for layer in dense) * lengths.mean()
        reached, peak = work * results[OURS].texts_per_second, _matrix_peak(bool(self._ours.integers))
        print(
            f"\n{len(texts):,} texts of {lengths.mean():.0f} tokens. TAG's linear maps do {reached / 1e9:.0f}"
            f" G operations a second of its whole time: {reached / peak:.0%} of the {peak / 1e9:.0f} that"
            f" one large {'int8' if self._ours.integers else 'fp32'} product reaches."
        )
        return results


def _vectors(encoder: PackedBert, texts: Sequence[str]) -> np.ndarray:
    return encoder.encode(texts).vectors


def _matrix_peak(integers: bool, size: int = 2048) -> float:
    """Operations a second, at best, on all cores."""
    x = torch.rand(size, size)
    if integers:
        product = partial(byte_product(x.to(torch.int8), x[0]), x.to(torch.uint8))
    else:
        product = partial(torch.mm, x, x)
    return 2 * size**3 / min(timeit.repeat(product, number=1, repeat=10))


def sample_of_texts(case: Path, count: int) -> list[str]:
    column = read_table(case / "data/case/texts.parquet")["text"]
    return column.take(np.random.default_rng(0).permutation(len(column))[:count]).to_pylist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path, help="a case that has been through `dvc repro texts`")
    parser.add_argument("--sample", type=int, default=2000)
    args = parser.parse_args()
    Encoders(EmbedSettings()).report(sample_of_texts(args.case, args.sample))


if __name__ == "__main__":
    main()
