"""The language model's settings, for a stage that is about to send mail to it."""

from tag_case.runtime.approval import require_approval
from tag_case.runtime.params import param
from tag_core.llm.settings import LlmSettings


def approved_llm() -> LlmSettings:
    settings = param(LlmSettings, "llm")
    settings.require()
    require_approval({"llm.endpoint": settings.endpoint, "llm.key_variable": settings.key_variable})
    return settings
