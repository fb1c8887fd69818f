# Every rule runs scripts/step.py, which calls the function that its `step` names, such as
# `plant` in src/blanketbench/studies/mbr/probes.py, with its inputs, params and wildcards.
import os
import re
import sys
import time
from pathlib import Path

import yaml

from blanketbench.compare.tasks import split_runs
from blanketbench.core.errors import InputError
from blanketbench.core.files import write_whole
from blanketbench.core.locations import PROJECT
from blanketbench.core.versions import installed_versions
from blanketbench.learners.catalogue import Catalogue, ranker_settings
from blanketbench.pipeline.config import with_numbers
from blanketbench.pipeline.environment import prepare_for_jobs
from blanketbench.pipeline.lock import claimed
from blanketbench.pipeline.records import key_file
from blanketbench.pipeline.storage import require_sendable, stored_key
from blanketbench.report.file_names import EXACT, IGNORING, STATE, result_names
from blanketbench.scenarios.scenario import WITH_GRAPH
from blanketbench.studies.benchmark import scenario_of, variants
from blanketbench.studies.config import checked_config, config_of
from blanketbench.studies.evaluate import table_settings
from blanketbench.studies.readings import readings_of
from blanketbench.studies.spec import kept_files, shown_files, study_specs
from blanketbench.studies.sweeps import spelt_out, study_variants, sweep_names, sweep_plan


def or_stop(function, *arguments):
    """A user's mistake gets one line. Any exception would get a traceback from Snakemake."""
    try:
        return function(*arguments)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        os._exit(2)


# Snakemake's `configfile:` would take the keys 10 and "10" for two, and let either win.
DEFAULTS = yaml.safe_load(Path(workflow.source_path("../../config/config.yaml")).read_bytes())
GIVEN = or_stop(checked_config, DEFAULTS, with_numbers(config, workflow.config_settings.config))
config = or_stop(spelt_out, GIVEN)  # each variant of a sweep has its own name
prepare_for_jobs()
ENVIRONMENT = str(PROJECT / "envs" / "environment.yaml")
STEP = str(PROJECT / "workflow" / "scripts" / "step.py")
STARTED, LOCKS, OURS, PAGE = time.time(), [], {}, "results/index.html"
STORAGE, BEGUN = workflow.storage_settings.default_storage_provider, "results/begun.txt"
STUDIES, LEARNERS = study_specs(), Catalogue(config)
PAPERS = [name for name, spec in STUDIES.items() if spec.is_paper]
SWEEPS = {name: sweep_plan(name, GIVEN, config) for name in STUDIES}


def folders(*studies):
    """A constraint on the wildcard `study`, which is a study or a variant of one."""
    return "|".join(re.escape(one) for name in studies for one in study_variants(name, GIVEN[name]))


wildcard_constraints:
    study=folders(*STUDIES),
    dataset="[^/]+",
    learner="[^/]+",
    ranker="[^/]+",
    source="[^/]+",
    parents=r"\d+",
    part=r"\d+",
    first=r"\d+",
    last=r"\d+",


def key(name, ours=OURS):
    """An input of the rule of this name, which is newer than its outputs if they are stale."""
    ours[name] = None
    if STORAGE:
        return BEGUN
    return lambda wildcards: or_stop(key_file, ours[name] or getattr(rules, name), wildcards)


def key_param(rule):
    return lambda wildcards: or_stop(stored_key, rule, wildcards)


def each(pattern, **wildcards):
    """`expand` refuses another rule's output once a storage plugin has claimed it."""
    if stored := getattr(pattern, "storage_object", None):
        pattern = stored.query.removeprefix(
            workflow.storage_settings.default_storage_prefix
        ).lstrip("/")
    return expand(pattern, **wildcards)


def setting(name):
    """That key of the config's section for the job's study."""
    return lambda wildcards: config[wildcards.study][name]


def dataset_source(wildcards):
    return {
        key: value for key, value in config["datasets"][wildcards.dataset].items() if key != "bins"
    }


def swept(study, files_of):
    """The files with a row for each run, of every variant of a study that has a sweep."""
    return [path for folder in SWEEPS[study].get("folders", ()) for path in files_of(folder)]


def sweep_outputs(study):
    return [f"results/{study}/{name}" for name in sweep_names(SWEEPS[study])]


def probe_batches(wildcards):
    study, dataset = config[wildcards.study], config["datasets"][wildcards.dataset]
    graphs, probes = study["folds"] * study["seeds"], 11 * study["queries"]
    size = demands.batch_size(LEARNERS[wildcards.learner], dataset, graphs, MBR["batch"])
    blocks = [{"first": n, "last": min(n + size, probes) - 1} for n in range(0, probes, size)]
    return [each(rules.learn_graphs.output.graphs, **wildcards, **block)[0] for block in blocks]


def learners(study):
    return LEARNERS.names(config[study]["learners"])


def controls(study):
    return [name for name in learners(study) if LEARNERS[name].is_control]


def entry(wildcards):
    return LEARNERS[wildcards.learner].settings


def entries(study):
    return [LEARNERS[name].settings for name in learners(study)]


def batches(pattern, study, sources_as=None, sources=None, **wildcards):
    """`pattern` for each batch of a study's cases, or of those that another study would take."""
    every = STUDIES[sources_as or study.partition("/")[0]].batches(config[study])
    every = [one for one in every if sources is None or one["source"] in sources]
    return [path for one in every for path in each(pattern, study=study, **one, **wildcards)]


def repeats(wildcards):
    return int(wildcards.last) - int(wildcards.first) + 1


def shown(path, caption=None):
    """Put a file into `snakemake --report`. Its caption is workflow/report/CAPTION.rst."""
    study, caption = Path(path).parts[1], f"../report/{caption or Path(path).stem}.rst"
    category = STUDIES[study].section.title if study in STUDIES else "Provenance"
    return report(path, caption, category, labels={"file": path.partition("/")[2]})


def figure(path, caption=None):
    return [shown(f"{path}.png", caption), f"{path}.pdf"]


def study_data(wildcards):
    """The files whose checksums a study's provenance records."""
    if "datasets" in (study := config[wildcards.study]):
        return each(rules.provide_dataset.output.table, dataset=study["datasets"])
    if wildcards.study == "evaluate":
        return each(rules.prepare_table.output.comparison, case="evaluate/case")
    pattern = rules.generate_systems.output.systems if wildcards.study == "ranking" else CASES
    return batches(pattern, wildcards.study)


def verified_files(wildcards):
    """The tables of the studies begun in this folder, or else of both papers."""
    begun = [name for name in STUDIES if Path("results", name, "provenance.json").is_file()]
    return [
        path for path in kept_files(begun) or kept_files(PAPERS) if path.endswith((".tsv", ".json"))
    ]


def provide_environments():
    """Here, since a cluster's nodes may not reach the network."""
    selected = {name for study in STUDIES for name in config[study].get("learners") or ()}
    for learner in (LEARNERS.entries[name] for name in LEARNERS.names(sorted(selected))):
        if learner.conda:
            from blanketbench.learners.conda import provide
            from blanketbench.learners.failure import LearnerError

            try:
                provide(learner.conda)
            except LearnerError as error:
                raise InputError(f"learner {learner.name}: {error.detail}") from None


def name_missing_tables():
    """A job's own words go to its log, where nobody would look."""
    for log in sorted(Path("logs/real/tables").glob("*/*.log")):
        if log.stat().st_mtime >= STARTED and "goes on without" in log.read_text():
            print(f"{log.parent.name} could not be downloaded: see {log}", file=sys.stderr)


def refresh_page():
    """The other studies are no inputs of `all`, or it would rerun them under its own config."""
    page, files = Path(PAGE), [Path(path) for path in shown_files(STUDIES) if Path(path).exists()]
    if page.exists() and any(file.stat().st_mtime > page.stat().st_mtime for file in files):
        from blanketbench.studies.shared.overview import render_overview

        write_whole(page, render_overview(page.parent).encode())
    if page.exists() and page.stat().st_mtime >= STARTED:
        print(f"The results are at {page.resolve()}", file=sys.stderr, flush=True)
