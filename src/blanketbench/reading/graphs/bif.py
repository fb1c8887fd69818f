"""Read a network from a BIF file, plain or gzipped."""

import gzip
from pathlib import Path

from pgmpy.readwrite import BIFReader

from blanketbench.core.errors import InputError
from blanketbench.core.graph import Network


def read_bif(path: Path) -> Network:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return parse_bif(content.decode("utf-8-sig", "replace"), str(path))


def parse_bif(text: str, what: str) -> Network:
    try:
        # pgmpy needs every line, the last one too, to end in a plain newline.
        model = BIFReader(string="\n".join([*text.splitlines(), ""])).get_model()
        model.check_model()
    except Exception as error:  # the parser raises whatever its first stumble happens to be
        raise InputError(f"{what} is not a valid BIF network: {error}") from error
    names = sorted(model.nodes)
    if len(names) < 2:
        raise InputError(f"{what} is not a BIF network of at least two variables")
    cpds = [model.get_cpds(name) for name in names]
    parents = [[names.index(parent) for parent in cpd.variables[1:]] for cpd in cpds]
    tables = [cpd.values.transpose(*range(1, cpd.values.ndim), 0) for cpd in cpds]
    return Network(names, parents, tables)
