"""A language model's rating of each person's mail. The stage `llm` computes the scores."""

from tag_core.rank.views.view import View


class Llm(View):
    reason = "has mail that a language model rates as suspect"
