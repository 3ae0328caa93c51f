"""From studies to their cases: a body and a reference for each row on each motion."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from zmptrack_ros.evaluation.case import Body, Case
from zmptrack_ros.evaluation.study import Motion, Study
from zmptrack_ros.reference.load import load_reference
from zmptrack_ros.reference.reference import Reference
from zmptrack_ros.robot.morphology import reshape
from zmptrack_ros.robot.robot import Robot


@dataclass(frozen=True)
class Table:
    """A study, ready to run. Every case gets the same seeds, so its trials pair with every other's."""

    study: Study
    cases: dict[tuple[str, str], Case]  # by the names of the motion and the row
    seeds: range


def plan_tables(studies: Sequence[Study], robot: Robot, first_seed: int = 0) -> list[Table]:
    """The studies' motions must be located."""

    @cache
    def shaped(morphology: str) -> Robot:
        return reshape(robot, morphology)

    @cache
    def reference(motion: Motion, morphology: str) -> Reference:
        return load_reference(motion.clip, shaped(morphology), motion.window, motion.hands)

    def cases(study: Study) -> dict[tuple[str, str], Case]:
        found = {}
        for name, motion in study.motions.items():
            for label, row in study.rows.items():
                body = shaped(row.morphology)
                found[name, label] = Case(Body(body.mjcf, body.description), reference(motion, row.morphology), row)
        return found

    return [Table(study, cases(study), range(first_seed, first_seed + study.trials)) for study in studies]
