"""What a corrector is for. That sets its noise, the edits it may make and how it is scored."""

from typing import Literal, NamedTuple

Task = Literal["asr", "spelling", "grammar"]


class Goal(NamedTuple):
    """What training aims at. `max_harm` is the share of correct lines that may be changed."""

    max_harm: float
    lang: str
    task: Task = "asr"
    # The shared task's metric, if one applies.
    metric: str | None = None

    @property
    def measure(self) -> str:
        return {None: "WERR", "sighan": "F1", "cged": "mean F1", "m2": "F0.5"}[self.metric]
