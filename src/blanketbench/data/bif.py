"""Read a network from a BIF file, or from the copies that pgmpy ships."""

import gzip
from importlib.resources import files
from pathlib import Path

from pgmpy.readwrite import BIFReader

from blanketbench.data.networks import Network
from blanketbench.errors import InputError


def bundled(name: str) -> Path:
    # pgmpy's own loader for these is deprecated, and its successor downloads.
    folder = Path(str(files("pgmpy"))) / "utils" / "example_models"
    known = {path.name.removesuffix(".bif.gz"): path for path in sorted(folder.glob("*.bif.gz"))}
    if name not in known:
        raise InputError(f"pgmpy has no network {name!r}; choose from {', '.join(known)}")
    return known[name]


def read_bif(path: Path) -> Network:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    try:
        model = BIFReader(string=content.decode("utf-8-sig")).get_model()
        model.check_model()
    except Exception as error:  # the parser raises whatever its first stumble happens to be
        raise InputError(f"{path} is not a valid BIF network: {error}") from error
    names = sorted(model.nodes)
    if len(names) < 2:
        raise InputError(f"{path} is not a BIF network of at least two variables")
    cpds = [model.get_cpds(name) for name in names]
    parents = [[names.index(parent) for parent in cpd.variables[1:]] for cpd in cpds]
    tables = [cpd.values.transpose(*range(1, cpd.values.ndim), 0) for cpd in cpds]
    return Network(names, parents, tables)
