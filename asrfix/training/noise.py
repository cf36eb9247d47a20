"""A config's `noise`, and the noiser that it stands for."""

from functools import cached_property
from itertools import chain
from pathlib import Path

from pydantic import Field

from asrfix.formats.pairs import read_pairs
from asrfix.lang import language
from asrfix.lang.base import Noiser, Slip
from asrfix.lang.noise_profile import NoiseProfile
from asrfix.lang.zh.confusion_sets import ConfusionSets, read_alikes
from asrfix.settings import Settings, Share
from asrfix.tasks import Task


class Rates(Settings):
    """Overrides for a noise profile's rates."""

    substitution_rate: Share | None = None
    deletion_rate: Share | None = None
    insertion_rate: Share | None = None
    repeat_share: Share | None = None
    stutter_share: Share | None = None
    run_share: Share | None = None
    particle_share: Share | None = None

    def applied_to(self, profile: NoiseProfile) -> NoiseProfile:
        rates = self.model_dump(include=set(Rates.model_fields), exclude_none=True)
        return profile.model_copy(update=rates)


class Noise(Rates):
    # The noise.json that `asrfix align` measured.
    profile: Path | None = None
    # For spelling: confusion sets.
    sound_alikes: list[Path] = Field(default_factory=list)
    look_alikes: list[Path] = Field(default_factory=list)
    # For spelling and grammar: pair folders whose errors are made again in clean text.
    habits: list[Path] = Field(default_factory=list)

    def load(self) -> NoiseProfile:
        return self.applied_to(NoiseProfile.read(self.profile))

    @property
    def files(self) -> list[Path]:
        pairs = (folder / name for folder in self.habits for name in ("hyp", "ref"))
        return [*self.sound_alikes, *self.look_alikes, *pairs]

    @cached_property
    def confusion_sets(self) -> ConfusionSets:
        return ConfusionSets(read_alikes(self.sound_alikes), read_alikes(self.look_alikes))

    def noiser(self, task: Task, lang: str, rates: Rates) -> Noiser:
        profile, own = rates.applied_to(self.load()), language(lang)
        if task == "asr":
            return own.noiser(profile)
        # Slow to import, and a config is checked before the slow imports.
        from asrfix.lang.learner_noise import LearnerNoiser, learn_habits
        from asrfix.lang.zh.spelling_noise import Misspeller

        habits = learn_habits(chain.from_iterable(map(read_pairs, self.habits)), own)
        slip: Slip
        if task == "spelling":
            slip = Misspeller(self.confusion_sets, profile.substitution_rate, bool(habits))
        else:
            slip = own.grammar_slips(profile)
        return LearnerNoiser(own, habits, slip)
