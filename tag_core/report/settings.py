"""How much the report shows."""

from pydantic import Field

from tag_core.base.settings import Settings


class ReportSettings(Settings):
    leads: int = Field(100, ge=1, le=2000)  # the best leads that get a dossier, flagged or not
    exhibits: int = Field(8, ge=0, le=100)  # messages in a dossier
    exhibit_characters: int = Field(
        8000, ge=100
    )  # of a message's text in the page, and as many of its quotes
    small_group: int = Field(10, ge=1)  # the most recipients that small-group mail has
    pictured: int = Field(30, ge=1, le=60)  # leads in the picture of the network
    graphml_people: int = Field(100_000, ge=1)  # the best ranked, in network.graphml
