"""Any model that sentence-transformers can run, on a GPU where there is one."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tag_core.embed.model_config import prompts
from tag_core.embed.precision import float_type
from tag_core.embed.settings import EmbedSettings
from tag_core.embed.vectors import Encoded


class StockEncoder:
    shareable = False

    def __init__(self, folder: Path, settings: EmbedSettings) -> None:
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        options = {"dtype": float_type(settings), "use_safetensors": True}
        if (folder / "modules.json").is_file():
            model = SentenceTransformer(str(folder), model_kwargs=options)
        else:  # a bare encoder or decoder: the mean of its last hidden states
            body = Transformer(str(folder), model_kwargs=options)
            body.tokenizer.pad_token = body.tokenizer.pad_token or body.tokenizer.eos_token
            model = SentenceTransformer(modules=[body, Pooling(body.get_embedding_dimension(), "mean")])
        model.max_seq_length = min(model.max_seq_length or settings.max_tokens, settings.max_tokens)
        self._model, self._prompts = model, prompts(folder, settings)
        self.parameters = sum(weight.numel() for weight in model.parameters())

    def encode(self, texts: Sequence[str], query: bool = False) -> Encoded:
        model, texts = self._model, list(texts)
        encode = model.encode_query if query else model.encode_document
        prompt = self._prompts.query if query else self._prompts.mail
        batch = 128 if model.device.type == "cuda" else 16
        vectors = encode(texts, prompt=prompt, batch_size=batch, normalize_embeddings=True)
        prompted = [prompt + text for text in texts]
        tokens = model.tokenizer(prompted, truncation=True, max_length=model.max_seq_length + 1)["input_ids"]
        return Encoded(vectors, np.array([len(ids) > model.max_seq_length for ids in tokens]))
