"""What a model's own configuration says about how to run it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tag_core.base.errors import TagError
from tag_core.embed.settings import EmbedSettings

_OWN = "config_sentence_transformers.json"
# Models that want a prompt but declare none, such as E5, use these pairs.
_QUERY_PROMPT_BESIDE = {"passage: ": "query: ", "search_document: ": "search_query: "}
# Keys of sentence_bert_config.json that leave the vectors of a plain BERT as they are.
_HARMLESS = {"max_seq_length", "transformer_task", "modality_config", "module_output_name", "unpad_inputs"}


def config(folder: Path, name: str) -> Any:
    """One of the model's JSON files, which is empty if the model has no such file."""
    try:
        return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}
    except ValueError as error:
        raise TagError(f"cannot load the model {folder}: {name} is damaged ({error})") from None


@dataclass(frozen=True)
class Prompts:
    """The words that are put before each mail, and before what a user searches for."""

    mail: str
    query: str


def prompts(folder: Path, settings: EmbedSettings) -> Prompts:
    """The user's prompts where they set any, and otherwise the model's own."""
    declared = config(folder, _OWN)
    named = declared.get("prompts") or {}

    def own(*names: str) -> str:
        return next(filter(None, map(named.get, [*names, declared.get("default_prompt_name")])), "")

    mail = own("document", "passage", "corpus") if settings.prompt is None else settings.prompt
    query = own("query") or _QUERY_PROMPT_BESIDE.get(mail, "")
    return Prompts(mail, query if settings.query_prompt is None else settings.query_prompt)


def special_options(folder: Path) -> dict[str, Any]:
    """The options that change this model's vectors and that only sentence-transformers applies."""
    body, tokenizer = config(folder, "sentence_bert_config.json"), config(folder, "tokenizer_config.json")
    options = {key: value for key, value in body.items() if key not in _HARMLESS}
    options["truncate_dim"] = config(folder, _OWN).get("truncate_dim")
    options["cuts_the_start"] = tokenizer.get("truncation_side") == "left"
    return {key: value for key, value in sorted(options.items()) if value}


def beyond_the_files(folder: Path, settings: EmbedSettings) -> list[object]:
    """What a fingerprint holds beside the model's files. It is empty for most models.

    Format 1 stored vectors that were made without these options, and they must not be taken for today's.
    """
    document = (config(folder, _OWN).get("prompts") or {}).get("document") or ""
    chosen = prompts(folder, settings).mail
    other_prompt = chosen if settings.prompt is None and chosen != document else None
    return [choice for choice in (other_prompt, special_options(folder)) if choice]
