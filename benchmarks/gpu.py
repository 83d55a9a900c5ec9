"""TAG's encoder beside stock sentence-transformers, both on a GPU: `python -m benchmarks.gpu CASE`"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from tag_core.base.store import read_table
from tag_core.embed.corpus import embed_corpus
from tag_core.embed.model_files import locate
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.vectors import vector_blocks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path, help="a case that has been through `dvc repro texts`")
    parser.add_argument("--model", default=EmbedSettings().model)
    args = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")
    settings, file = EmbedSettings(model=args.model), args.case / "data/case/texts.parquet"
    texts = read_table(file)["text"].to_pylist()

    def stock(some: list[str]) -> np.ndarray:
        model = SentenceTransformer(str(locate(settings.model)), model_kwargs={"dtype": torch.float32})
        model.max_seq_length = settings.max_tokens
        return model.encode(some, normalize_embeddings=True)

    stock(texts[:256])  # starting the GPU is charged to neither
    start = time.perf_counter()
    exact = stock(texts)
    stock_seconds = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        embed_corpus(file, output := Path(scratch, "vectors.parquet"), settings, Path(scratch))
        seconds = time.perf_counter() - start
        cosines = (np.vstack(list(vector_blocks(output))) * exact).sum(1)
    print(
        f"{len(texts):,} texts on {torch.cuda.get_device_name()}, loading included. Texts a second: stock "
        f"{len(texts) / stock_seconds:,.0f}, TAG {len(texts) / seconds:,.0f}, or "
        f"{stock_seconds / seconds:.2f} times that.\n"
        f"Cosine: mean {cosines.mean():.4f}, lowest {cosines.min():.4f}."
    )


if __name__ == "__main__":
    main()
