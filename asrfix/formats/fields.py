"""The keys and column names under which recognisers write their text."""

from collections.abc import Iterable

from asrfix.formats.blocks import Input

# A file with both, such as a NeMo manifest, calls its reference plain `text`.
HYPOTHESIS = ("pred_text", "hyp", "hypothesis", "prediction", "asr_text")
_REFERENCE = ("ref", "reference")
_EITHER = ("text", "txt", "sentence", "transcript", "transcription", "文本", "内容")
LISTS = ("nbest", "n_best", "hyps", "hypotheses", "candidates", "alternatives")
IDS = ("id", "key", "utt", "utt_id", "uttid", "audio_filepath")
SPEAKERS = ("speaker", "spk", "speaker_id", "说话人", "发言人")


def first_of(wanted: Iterable[str], names: Iterable[str]) -> str | None:
    present = {name.strip().lower(): name for name in reversed(list(names))}
    return next((present[name] for name in map(str.lower, wanted) if name in present), None)


def text_field(source: Input, names: Iterable[str]) -> str | None:
    if source.field:
        return source.field if source.field in names else first_of([source.field], names)
    return first_of((*(_REFERENCE if source.is_reference else HYPOTHESIS), *_EITHER), names)
