"""A running robot's source of targets: a player of references or a steered gait, and the change between them."""

from zmptrack_ros.arrays import Floats
from zmptrack_ros.reference.gait_live import REPLAN, LiveGait
from zmptrack_ros.reference.player import Player
from zmptrack_ros.reference.reference import Reference, as_rows
from zmptrack_ros.robot.robot import Robot

CHUNK_PERIOD = 0.1  # s, while a reference plays


class Source:
    """With no reference, `gait` is steered. Either gives way to the other once it has come to a stand.

    `restart` and `chunk` belong to one thread, and the commands may come from another.
    """

    def __init__(self, robot: Robot, reference: Reference | None, autoplay: bool = True) -> None:
        self._robot, self._autoplay, self.gait = robot, autoplay, LiveGait(robot)
        self._speed, self._loop, self._paused = 1.0, False, False
        self._wanted = Player(robot, reference) if reference else None
        self._player = self._wanted

    @property
    def period(self) -> float:
        """How often to call `chunk`."""
        return CHUNK_PERIOD if self._player else REPLAN

    @property
    def status(self) -> str:
        player = self._player
        if player is None:
            return "paused" if self._paused else "standing" if self.gait.standing else "walking"
        return "paused" if player.paused else "finished" if player.standing else "playing"

    def restart(self, time: float, qpos: Floats) -> None:
        self._paused = not self._autoplay
        self._begin(time, qpos)

    def chunk(self, time: float, qpos: Floats, qvel: Floats) -> tuple[Floats, float]:
        """The coming targets, and the time of the first."""
        if self._wanted is not self._player and (self._player or self.gait).standing:
            self._begin(time, qpos)
        if self._player:
            return self._player.chunk(time)
        frames, first_time = self.gait.plan(time, qpos, qvel)
        return as_rows(frames), first_time

    def steer(self, time: float, forward: float, sideways: float, turn: float) -> None:
        if not (self._wanted or self._player or self._paused):
            self.gait.command(time, forward, sideways, turn)

    def pause(self) -> None:
        self._paused = True
        if player := self._player:
            player.pause()

    def play(self) -> None:
        self._paused = False
        if (player := self._player) and player is self._wanted:
            player.play()

    def switch(self, reference: Reference | None) -> None:
        player, self._paused = self._player, False
        if reference and player and player is self._wanted:
            player.switch(reference)
            return
        if player:
            player.pause()
        self._wanted = Player(self._robot, reference, self._speed, self._loop) if reference else None

    def adjust(self, speed: float, loop: bool) -> None:
        self._speed, self._loop = speed, loop
        if player := self._wanted:
            player.loop = loop
            if speed != player.speed:
                player.change_speed(speed)

    def _begin(self, time: float, qpos: Floats) -> None:
        wanted = self._wanted
        if wanted:
            wanted.restart(time, qpos, play=not self._paused)
        else:
            self.gait.reset(time, qpos)
        self._player = wanted
