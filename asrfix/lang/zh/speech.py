"""Make written Mandarin look like a transcript: unpunctuated, cut into cues, or disfluent."""

import re
from random import Random

import rjieba

from asrfix.text.script import HAN_RUN

_CLAUSE_END = re.compile(r"[，。！？；：,!?;]+")
_UNSPOKEN = re.compile(r"[、“”‘’「」『』《》〈〉（）()\"·…—]+")
_FILLERS = ("呃", "呃", "嗯", "啊", "哎", "欸", "那个", "这个", "就是", "就是说", "然后", "那")
_PARTICLES = ("啊", "呢", "吧", "嘛", "哈", "啦", "哦", "呀")
# Speakers restart on these. A content word that is doubled is more often the recogniser's fault.
_RESTARTED = {*"我你他她它这那就都也不很有在是要对", "我们", "这个", "那个", "就是", "然后", "因为"}
_FILLER_RATE, _PARTICLE_RATE, _RESTART_RATE = 0.04, 0.2, 0.08


def as_spoken(text: str, rng: Random) -> list[str]:
    """Cut written text into unpunctuated utterances, as most recognisers write them."""
    utterances = [""]
    for clause in _CLAUSE_END.split(_UNSPOKEN.sub("", text)):
        if len(clause) > 3 and len(utterances[-1]) >= rng.randint(6, 20):
            utterances.append("")
        utterances[-1] += clause
    return [utterance for utterance in utterances if utterance.strip()]


def as_cues(text: str, rng: Random) -> list[str]:
    """Cut text as subtitles are: at a clause's end if one is near, and else between any words."""
    if rng.random() < 0.5:
        text = _CLAUSE_END.sub(rng.choice(("", "，")), _UNSPOKEN.sub("", text))
    cues, size = [""], rng.randint(4, 40)
    for word in rjieba.cut(text):
        paused = _CLAUSE_END.fullmatch(cues[-1][-1:]) and len(cues[-1]) >= size / 3
        if paused or (len(cues[-1]) >= size and not _CLAUSE_END.match(word)):
            cues.append("")
        cues[-1] += word
    trimmed = (cue.strip("，, ") for cue in cues)
    return [cue for cue in trimmed if HAN_RUN.search(cue)]


def with_disfluencies(text: str, rng: Random) -> str:
    """Add fillers, final particles and restarts, which a verbatim transcript keeps."""
    said = []
    for word in rjieba.cut(text):
        if HAN_RUN.match(word) and word[0] not in "的地得了" and rng.random() < _FILLER_RATE:
            said.append(rng.choice(_FILLERS) + rng.choice(("", "", "，")))
        if word == "，" and rng.random() < _PARTICLE_RATE:
            said.append(rng.choice(_PARTICLES))
        said.append(word * (1 + (word in _RESTARTED and rng.random() < _RESTART_RATE)))
    return "".join(said)
