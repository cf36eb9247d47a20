"""What a corrector is for. That sets its noise, the edits it may make and how it is scored."""

from typing import Literal, NamedTuple

Task = Literal["asr", "spelling", "grammar"]


def metric_of(task: Task, lang: str) -> str | None:
    """The shared task's metric that applies, if any."""
    return {"asr": None, "spelling": "sighan", "grammar": "cged" if lang == "zh" else "m2"}[task]


class Goal(NamedTuple):
    """What training aims at. `max_harm` is the share of correct lines that may be changed."""

    max_harm: float
    lang: str = "zh"
    task: Task = "asr"

    @property
    def metric(self) -> str | None:
        return metric_of(self.task, self.lang)

    @property
    def measure(self) -> str:
        return {None: "WERR", "sighan": "F1", "cged": "mean F1", "m2": "F0.5"}[self.metric]
