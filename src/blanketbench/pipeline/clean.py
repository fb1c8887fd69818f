"""Remove the results that no study's present tables rest on. Only our own files are touched."""

from pathlib import Path

from blanketbench.pipeline.cache import CACHE
from blanketbench.pipeline.records import read_record


def unused_files(folder: Path) -> list[Path]:
    """What is newer than the last tables stays, since it may be of a run that was interrupted."""
    found = {path: read_record(path) for path in (folder / "results").rglob(".*.made.json")}
    records = {path: record for path, record in found.items() if record}
    maker = {f"file:{output}": path for path in records for output in records[path].outputs}
    # Those of results/STUDY/, and not of the folders within.
    kept = [path for path in records if len(path.relative_to(folder).parts) <= 3]
    finished = max((path.stat().st_mtime for path in kept), default=0)
    kept += [path for path in records if path.stat().st_mtime > finished]
    for path in kept:
        kept += {maker[read] for read in records[path].reads if read in maker} - set(kept)
    needed = {folder / CACHE / entry for path in kept for entry in records[path].entries}
    unused = [
        entry
        for entry in set((folder / CACHE).glob("*/*.npz")) - needed
        if entry.stat().st_mtime <= finished
    ]
    for path in records.keys() - set(kept):
        unused += [path, *(folder / output for output in records[path].outputs)]
    results = (folder / "results").resolve()
    unused += results.rglob(".*.partial")
    return [path for path in unused if path.is_file() and path.resolve().is_relative_to(results)]


def remove(files: list[Path]) -> None:
    for path in files:
        path.unlink()
        for parent in path.parents:
            if any(parent.iterdir()):
                break
            parent.rmdir()
