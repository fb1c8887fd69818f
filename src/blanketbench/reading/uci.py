"""Tables of the UCI Machine Learning Repository, in one canonical form whatever their source."""

import hashlib
import socket
from http.client import HTTPException
from urllib.request import urlopen

import pandas as pd
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential
from ucimlrepo.fetch import DatasetNotFoundError, fetch_ucirepo

from blanketbench.core.errors import InputError


def download(
    uci: int, timeout: float = 30, attempts: int = 3, pause: float = 2
) -> tuple[pd.DataFrame, list[str]]:
    """The table without its identifiers and empty columns, and the names of its targets."""
    retrying = Retrying(
        retry=retry_if_exception(_is_outage),
        stop=stop_after_attempt(attempts),
        wait=wait_exponential(pause),
        reraise=True,
    )
    previous = socket.getdefaulttimeout()
    socket.setdefaulttimeout(timeout)  # ucimlrepo has no timeout of its own
    try:
        reply = retrying(fetch_ucirepo, id=uci)
    except Exception as error:
        if not _is_outage(error):
            raise InputError(
                f"UCI cannot provide dataset {uci} ({error}): check the id at archive.ics.uci.edu"
            ) from error
        raise InputError(
            f"could not download UCI dataset {uci} in {attempts} tries ({error}): check the "
            "network and try later; zoo, lymphography and sonar need none with `download: false`"
        ) from error
    finally:
        socket.setdefaulttimeout(previous)
    names = reply.variables.groupby("role")["name"].agg(list)
    # `.features` is no use: a name that is repeated in the header makes it lose a column.
    table = reply.data.original.drop(columns=names.get("ID", [])).dropna(axis=1, how="all")
    if table.select_dtypes(exclude="number").isna().any(axis=None):
        table = _with_words(table, reply.metadata.data_url, timeout)
    return table, names.get("Target", [])


def _with_words(table: pd.DataFrame, address: str, timeout: float) -> pd.DataFrame:
    """ucimlrepo reads with pandas' defaults, which take a category called None for a gap."""
    try:
        with urlopen(address, timeout=timeout) as reply:
            words = pd.read_csv(reply, dtype=str, keep_default_na=False)
    except (OSError, HTTPException) as error:
        raise InputError(f"the download broke off ({error}): try again") from error
    kept = [name for name in table.select_dtypes(exclude="number") if (words[name] == "None").any()]
    return table.assign(**{name: table[name].mask(words[name] == "None", "None") for name in kept})


def _is_outage(error: BaseException) -> bool:
    # ucimlrepo reports a failure to fetch the CSV as a missing dataset.
    if isinstance(error, DatasetNotFoundError):
        return "Error reading data csv" in str(error)
    return isinstance(error, OSError | HTTPException | ValueError)


def name_by_position(
    table: pd.DataFrame, targets: list[str], names: list[str], target: str
) -> pd.DataFrame:
    """Give a downloaded table our names, since a served header can be shifted."""
    if len(table.columns) != len(names) or len(targets) != 1:
        raise InputError(
            f"the download has {len(table.columns)} columns and {len(targets)} targets, not "
            f"{len(names)} and 1: set `download: false` to use the project's copy"
        )
    order = [name for name in table.columns if name != targets[0]]
    order.insert(names.index(target), targets[0])
    return table[order].set_axis(names, axis=1)


def canonical_bytes(table: pd.DataFrame) -> bytes:
    ordered = table.sort_values(list(table.columns))
    return ordered.to_csv(sep="\t", index=False, lineterminator="\n").encode()


def verify_checksum(content: bytes, expected: str, remedy: str) -> None:
    found = hashlib.sha256(content).hexdigest()
    if found != expected:
        raise InputError(f"the table's checksum is {found}, not {expected}: {remedy}")
