"""The values that the shared templates take for granted."""

from tag_core.calibrate.wording import ROLE_WORDS, VERDICT_NAMES, VERDICT_WORDS
from tag_core.report.background import Background
from tag_core.report.correspondence import Correspondence
from tag_core.report.links import Links
from tag_core.report.person import NOTES
from tag_core.report.rendering import Commands
from tag_core.search.query import term

GROUP_NAMES = VERDICT_NAMES | {
    "leads": "leads",
    "flag": "flagged",
    "review": "to review",
    "insufficient": "too little mail",
    "subject": "known subjects",
    "outside": "out of scope",
    "drawn": "drawn, to decide",
}


def shared_values(
    case: Background, mail: Correspondence, links: Links, command: Commands
) -> dict[str, object]:
    return {
        "case": case,
        "mail": mail,
        "links": links,
        "command": command,
        "term": term,
        "search": None,  # whose words are highlighted
        "NOTES": NOTES,
        "GROUP_NAMES": GROUP_NAMES,
        "ROLE_WORDS": ROLE_WORDS,
        "VERDICT_NAMES": VERDICT_NAMES,
        "VERDICT_WORDS": VERDICT_WORDS,
    }
