"""The files that git keeps for a case. What an existing case lacks is added, and nothing is overwritten."""

from pathlib import Path

from tag_case.runtime.workspace import DECISIONS, LABELS, MATTERS, MERGES, PARAMS, PIPELINE, ROLES
from tag_core.base.store import write_bytes
from tag_core.graph.identity.rulings import COLUMNS as MERGE_COLUMNS
from tag_core.rank.decisions import start_decisions
from tag_core.rank.role_log import COLUMNS as ROLE_COLUMNS

PIPELINE_FILES = [".dvc", ".dvcignore", ".gitignore", ".gitattributes", "dvc.yaml", "dvc.lock", "metrics"]
_USERS_FILES = [PARAMS, LABELS, DECISIONS, MERGES, ROLES, MATTERS]
_RULES = {
    # Git sees only what is listed, so that mail dropped into the case is never committed by accident.
    ".gitignore": ["/*", *(f"!/{name}" for name in [*PIPELINE_FILES, *_USERS_FILES])],
    # Rows are only ever added to these, so a merge keeps the rows of both people.
    ".gitattributes": [f"{files} merge=union" for files in (DECISIONS, ROLES, f"{MATTERS}/**/*.csv")],
}


def start_files(case: Path, datasets: list[str]) -> list[str]:
    """Returns the names of the files that are new."""
    starters = {
        LABELS: b"person,label\n",
        MERGES: f"{','.join(MERGE_COLUMNS)}\n".encode(),
        ROLES: f"{','.join(ROLE_COLUMNS)}\n".encode(),
        **{f"{MATTERS}/{name}/.gitkeep": b"" for name in datasets},
        **{name: (PIPELINE / name).read_bytes() for name in (".dvcignore", ".dvc/config", ".dvc/.gitignore")},
    }
    new = [name for name in (*starters, *_RULES, DECISIONS) if not (case / name).exists()]
    for name in starters.keys() & new:
        write_bytes(case / name, starters[name])
    start_decisions(case / DECISIONS)
    for name, rules in _RULES.items():
        lines = [] if name in new else (case / name).read_bytes().splitlines()
        lacking = [rule for rule in map(str.encode, rules) if rule not in lines]
        if lacking := [rule for rule in lacking if name in new or rule != b"/*"]:  # it would undo the rest
            write_bytes(case / name, b"\n".join([*lines, *lacking, b""]))
    return new
