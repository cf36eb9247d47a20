"""What kind of edit a Mandarin candidate is, and how close it sounds."""

import math
from collections import defaultdict
from dataclasses import dataclass

from asrfix.lang.zh.pinyin import PinyinInventory, blurred
from asrfix.sources.base import Candidate, Features, Segment, Source

_PARTICLES, _FILLERS = set("的地得"), set("啊呀嘛呢吧哦喔嗯呃啦哈哎诶唉吼呐哇么吗")
# Writers interchange these too, so each direction has odds of its own.
_INTERCHANGED = {"作做", "做作", "在再", "再在", "得的", "地的", "那哪", "份分", "象像"}
# Features are measured from these, so that a usual case is zero.
_USUAL_LINE, _USUAL_FREQUENCY = 15, -8.0


@dataclass(frozen=True)
class SoundSource(Source):
    sounds: PinyinInventory

    def features(self, segment: Segment, candidate: Candidate) -> Features:
        line, sounds, frequency = segment.line, self.sounds, self.sounds.log_frequencies
        window = segment.window
        found: Features = defaultdict(float)
        found["sound.bias"] = 1
        found["sound.short_line"] = math.log(min(len(segment) / _USUAL_LINE, 1))
        found["sound.line_edge"] = candidate.start == window.start or candidate.end == window.end
        around = line[max(candidate.start - _USUAL_LINE, 0) : candidate.end + _USUAL_LINE]
        # Talk is transcribed with its slips, and Taiwan's usage is not the model's.
        found["sound.spoken"] = not _FILLERS.isdisjoint(around)
        found["sound.traditional"] = segment.utterance.view.is_traditional
        for position, old, new in candidate.edits(line):
            found["sound.filler"] += old in _FILLERS or new in _FILLERS
            if not old:
                found["sound.insertions"] += 1
                found["sound.frequency_inserted"] += (
                    frequency.get(new, _USUAL_FREQUENCY) - _USUAL_FREQUENCY
                )
            elif not new:
                kind = "repeats" if position and line[position - 1] == old else "deletions"
                found[f"sound.{kind}"] += 1
                found["sound.long_repeat"] += kind == "repeats" and line[position - 2] == old
                found["sound.frequency_deleted"] += (
                    frequency.get(old, _USUAL_FREQUENCY) - _USUAL_FREQUENCY
                )
                found["sound.spoken_deletion"] = found["sound.spoken"]
                found["sound.traditional_deletion"] = found["sound.traditional"]
            elif old in frequency and new in frequency:
                heard, meant = sounds.commonest[old], sounds.commonest[new]
                found["sound.substitutions"] += 1
                found["sound.confusion"] += float(
                    sounds.confusion_scores(sounds.index[old])[sounds.index[new]]
                )
                found["sound.near_syllable"] += blurred(heard) == blurred(meant)
                found["sound.same_syllable"] += heard[:-1] == meant[:-1]
                found["sound.same_tone"] += heard == meant
                found["sound.particle"] += old in _PARTICLES and new in _PARTICLES
                found["sound.complement_de"] += old in _PARTICLES and new == "得"
                found["sound.adverb_de"] += old in _PARTICLES and new == "地"
                if old + new in _INTERCHANGED:
                    found[f"sound.pair_{old}{new}"] += 1
                found["sound.frequency_new"] += frequency[new] - _USUAL_FREQUENCY
                found["sound.frequency_old"] += frequency[old] - _USUAL_FREQUENCY
        return found
