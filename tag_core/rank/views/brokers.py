"""Who joins separate communities. The stage `brokers` computes the scores."""

from tag_core.rank.views.view import View


class Brokers(View):
    reason = "joins communities that are otherwise separate"
