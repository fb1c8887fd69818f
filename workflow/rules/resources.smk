# What each job asks of a cluster. Each `demand` is a function of the job's wildcards.
import statistics

from blanketbench.studies import demands


def doubling(first_try):
    """A resource that doubles with each retry."""
    return lambda wildcards, attempt: round(first_try) * 2 ** (attempt - 1)


def memory(demand):
    return lambda wildcards, attempt: round(2**attempt * demand(wildcards).megabytes)


def minutes(demand, worst=lambda wildcards: 0):
    """Each retry gets four times as long, and the last at least the `worst` case's seconds."""
    return lambda wildcards, attempt: max(
        demand(wildcards).minutes * 4 ** (attempt - 1), round(worst(wildcards) / 60) * (attempt > 2)
    )


def grouped(demand, group):
    """Only short jobs share a cluster job. The profile says how many."""
    return lambda wildcards: group if demand(wildcards).seconds < demands.SHORT else None


def of_probes(wildcards):
    study, dataset = config[wildcards.study], config["datasets"][wildcards.dataset]
    graphs = repeats(wildcards) * study["folds"] * study["seeds"]
    return demands.for_probes(LEARNERS[wildcards.learner], dataset, graphs)


def of_questions(wildcards):
    graphs = 11 * config[wildcards.study]["queries"]
    one = demands.one_graph(
        LEARNERS[wildcards.learner], demands.dataset_size(config["datasets"][wildcards.dataset])
    )
    return one._replace(seconds=graphs * one.seconds)


def of_rankings(wildcards):
    study, variables = config[wildcards.study], int(wildcards.source.partition("-d")[2])
    # A ranker that is run several times, as symbolic regression is, has quicker fits.
    runs = config["rankers"][wildcards.ranker]["runs"] ** 0.5
    fits = repeats(wildcards) * len(study["noise"]) * variables * runs
    return demands.for_rankings(
        fits * (1 + study.get("ranker_probes", 0) / variables), study["rows"]
    )


def cases_in(wildcards):
    study, source = config[wildcards.study], wildcards.source
    cells = [study[name] for name in ("rows", "noise") if isinstance(study.get(name), list)]
    cases = repeats(wildcards) * (len(cells[0]) if cells else 1)
    return cases * (
        len(variants(source, scenario_of(config, source))) if "scenarios" in study else 1
    )


def of_cases(wildcards):
    study = config[wildcards.study]
    rows = statistics.mean(study["rows"]) if isinstance(study["rows"], list) else study["rows"]
    runs = cases_in(wildcards) * (1 + study.get("folds", 0) + study.get("probes", 0))
    return demands.for_runs(LEARNERS[wildcards.learner], runs, rows)


def until_timeouts(wildcards):
    """Long enough for a run on each case to reach its timeout, which is then the learner's status."""
    return 1800 + cases_in(wildcards) * config["timeout"]


def of_task(wildcards):
    task = TASKS[int(wildcards.part)]
    runs = task.whole + len(task.folds) + len(task.probes)
    return demands.for_runs(LEARNERS[wildcards.learner], runs, config["evaluate"]["rows"] or 0)


def of_advice(wildcards):
    """A case's posterior and its twins take up to a minute."""
    return demands.Demand(60 * cases_in(wildcards), 1000)
