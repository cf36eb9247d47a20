"""Tags for what is not speech: `[noise]`, `<SPOKEN_NOISE>`, `<|zh|>`, `{BREATH}`, `[音乐]`."""

import re

from asrfix.text.script import HAN

UNKNOWN = re.compile("<unk>", re.IGNORECASE)
TAG = re.compile(
    r"<\|[^\s<>|]{1,32}\|>|</?[A-Za-z_][A-Za-z0-9_/-]{0,31}/?>|\{[A-Z_]{2,32}\}"
    rf"|\[(?:[A-Za-z*+][A-Za-z0-9_ *+-]{{0,31}}|[{HAN}]{{1,4}})\]"
)


def without_tags(text: str, keep_unknown: bool = False) -> str:
    """`<unk>` in a recogniser's output stands for a word, so it may be kept."""
    bare = TAG.sub(lambda tag: tag[0] if keep_unknown and UNKNOWN.match(tag[0]) else " ", text)
    return text if bare == text else " ".join(bare.split())
