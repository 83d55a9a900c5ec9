"""Keeping a case from the other users of this machine."""

import os
import stat
from pathlib import Path

from configobj import ConfigObj

from tag_case.runtime.workspace import LOCAL
from tag_core.base.store import remove

# DVC notes the path of every file that it hashes, by default in a database that anyone can read.
DVC_DATABASES = LOCAL / "dvc"


def close_folder(case: Path, to_group_too: bool) -> None:
    """No file in a folder can be reached by someone who may not enter the folder."""
    case.mkdir(mode=0o700, parents=True, exist_ok=True)
    closed = stat.S_IRWXO | (stat.S_IRWXG if to_group_too else 0)
    if (mode := stat.S_IMODE(case.stat().st_mode)) & closed:
        case.chmod(mode & ~closed)


def local_dvc_config(case: Path) -> ConfigObj:
    """DVC's settings for this copy of the case alone. Git ignores them."""
    config = ConfigObj(str(case / ".dvc/config.local"), encoding="utf-8", interpolation=False)
    config.setdefault("core", {})
    return config


def keep_dvc_databases_inside(case: Path) -> bool:
    """Returns whether they were inside already. A place that the user chose is kept, and closed to others."""
    config, wanted = local_dvc_config(case), str(case / DVC_DATABASES)  # DVC needs an absolute path
    place = os.environ.get("DVC_SITE_CACHE_DIR") or config["core"].get("site_cache_dir")
    if place and not place.endswith(str(DVC_DATABASES)):
        close_folder(_database_in_use(case), to_group_too=True)
    elif place != wanted:
        config["core"]["site_cache_dir"] = wanted
        config.write()
        return False
    return True


def remove_shared_dvc_database(case: Path) -> None:
    """DVC has one folder there for each repository, and only this case's is touched."""
    if "site_cache_dir" not in local_dvc_config(case)["core"] and (case / ".dvc/tmp/btime").exists():
        remove(_database_in_use(case))


def _database_in_use(case: Path) -> Path:
    from dvc.repo import Repo

    with Repo(str(case)) as repo:
        return Path(repo.site_cache_dir)
