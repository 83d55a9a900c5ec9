"""The number format that this hardware multiplies fastest."""

import torch

from tag_core.embed.settings import EmbedSettings


def cpu_has(*features: str) -> bool:
    """Whether the CPU has any of these. Older versions of torch cannot tell, which counts as no."""
    found: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return any(found.get(feature) for feature in features)


def has_bf16() -> bool:
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return cpu_has("avx512_bf16", "amx_bf16")


def float_type(settings: EmbedSettings) -> torch.dtype:
    bf16 = settings.precision == "bf16" or (settings.precision == "auto" and has_bf16())
    return torch.bfloat16 if bf16 else torch.float32
