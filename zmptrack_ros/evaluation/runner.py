"""Running the trials that a store lacks, on this machine's cores or on a Dask cluster."""

import os
import platform
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import joblib

from zmptrack_ros.errors import InputError
from zmptrack_ros.evaluation.case import Case
from zmptrack_ros.evaluation.plan import Table
from zmptrack_ros.evaluation.recording import Recording
from zmptrack_ros.evaluation.store import Store, Trial
from zmptrack_ros.evaluation.trial import run_trial

CONNECTION_TIMEOUT = 10  # s


class Job(NamedTuple):
    case: Case
    seed: int
    keep: bool  # its recording


def pending(tables: Sequence[Table], store: Store) -> list[Job]:
    """Study by study, and seed by seed within each, so that one cut short still compares like with like."""
    jobs: dict[tuple[str, int], Job] = {}
    for table in tables:
        for seed in table.seeds:
            keep = table.study.figures and seed == table.seeds[0]
            for case in table.cases.values():
                if (keep and not store.recording_path(case, seed)) or not store.trial(case, seed):
                    earlier = jobs.get((case.key, seed))
                    jobs[case.key, seed] = Job(case, seed, keep or bool(earlier and earlier.keep))
    return list(jobs.values())


def compile_kernels(jobs: Sequence[Job]) -> None:
    """Run a moment of each row here, so that workers load the kernels and do not each compile them."""
    for case in {repr(job.case.row): job.case for job in jobs}.values():
        run_trial(*case.set_up(0), case.reference, settling_time=-case.reference.duration)


def _run(index: int, job: Job) -> tuple[int, Trial, Recording | None]:
    metrics, recording = job.case.run(job.seed)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return index, Trial(job.seed, metrics, float(recording.time[-1]), machine), recording if job.keep else None


@contextmanager
def workers(count: int | None = None, cluster: str | None = None) -> Iterator[None]:
    """Within this, jobs run on `count` cores (by default all), or on the Dask scheduler at the address `cluster`."""
    with ExitStack() as stack:
        if cluster:
            try:
                from distributed import Client

                stack.enter_context(Client(cluster, timeout=CONNECTION_TIMEOUT))
            except ImportError as error:
                raise InputError("a cluster needs Dask: pip install distributed") from error
            except (OSError, ValueError) as error:
                raise InputError(f"no Dask scheduler at {cluster}: {' '.join(str(error).split())}") from error
        stack.enter_context(joblib.parallel_config("dask" if cluster else "loky", n_jobs=count or -1))
        yield


def run_jobs(jobs: Sequence[Job], store: Store) -> Generator[Job, None, None]:
    """Store each trial as soon as it finishes, and then yield its job."""
    # Large arrays would become read-only maps, which kernels take as another type.
    parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1, max_nbytes=None)
    for index, trial, recording in parallel(joblib.delayed(_run)(*numbered) for numbered in enumerate(jobs)):
        store.add(jobs[index].case, trial, recording)
        yield jobs[index]
