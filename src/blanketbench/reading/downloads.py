"""Other people's files, fetched from their homes at a pinned commit, checked, and kept."""

import os
from pathlib import Path, PurePosixPath

import pandas as pd
import pooch
from platformdirs import user_cache_path
from requests import RequestException

from blanketbench.core.errors import InputError
from blanketbench.core.locations import STUDIES
from blanketbench.core.reads import watched

HOME, TIMEOUT = "https://raw.githubusercontent.com", 30
SOURCES = STUDIES / "sources.tsv"


class UnavailableError(InputError):
    """A file that is not cached, and cannot be fetched now."""


def fetch(table: str) -> list[Path]:
    """Its files, in the order of `SOURCES`."""
    sources = pd.read_csv(watched(SOURCES), sep="\t").query("table == @table")
    folder = Path(os.environ.get("BLANKETBENCH_DATA") or user_cache_path("blanketbench") / "data")
    home, files = os.environ.get("BLANKETBENCH_MIRROR", HOME).rstrip("/"), []
    for source in sources.itertuples():
        address = f"{home}/{source.repository}/{source.commit}/{source.path}"
        name = PurePosixPath(source.path).name
        try:
            getting = pooch.HTTPDownloader(timeout=TIMEOUT)
            files.append(pooch.retrieve(address, source.sha256, name, folder, downloader=getting))
        except RequestException as error:
            raise UnavailableError(
                f"{name} could not be downloaded ({type(error).__name__}): try again with a "
                f"network, or put {address} into {folder}"
            ) from error
        except ValueError as error:
            raise UnavailableError(f"{address} does not have the pinned checksum") from error
    return list(map(Path, files))
