"""Where each recogniser's JSON keeps its text, times and speakers."""

from typing import NamedTuple


class Layout(NamedTuple):
    """Keys are dotted paths within a segment, and a number is a place in a list.

    Attributes:
        segments: The key of a result's list of segments. Empty if the result is the one segment.
        per_second: How many of the times' units make a second.
        offset: The key, in the result, of a time that the segments' times count from.
    """

    segments: str
    start: str
    end: str
    per_second: int
    speaker: str = "speaker"
    text: tuple[str, ...] = ("text",)
    end_is_duration: bool = False
    offset: str = ""


LAYOUTS = {
    "FunASR without sentences, SenseVoice": Layout("", "timestamp.0.0", "timestamp.-1.1", 1000),
    "sherpa-onnx": Layout("", "timestamps.0", "timestamps.-1", 1, offset="start_time"),
    "Whisper, WhisperX": Layout("segments", "start", "end", 1),
    "Transformers": Layout("chunks", "timestamp.0", "timestamp.1", 1),
    "whisper.cpp": Layout("transcription", "offsets.from", "offsets.to", 1000),
    "FunASR": Layout("sentence_info", "start", "end", 1000, "spk", ("text", "sentence")),
    "FunASR's runtime": Layout("stamp_sents", "start", "end", 1000, text=("text_seg",)),
    "FireRedASR": Layout("sentences", "start_ms", "end_ms", 1000),
    "DashScope": Layout("sentences", "begin_time", "end_time", 1000, "speaker_id"),
    "Volcengine": Layout("utterances", "start_time", "end_time", 1000, "additions.speaker"),
    "Bilibili": Layout("body", "from", "to", 1, text=("content",)),
    "lhotse": Layout("supervisions", "start", "duration", 1, end_is_duration=True, offset="start"),
}
# Edits name the segments of a lone result with one of these lists, and else the whole text.
NAMED_SEGMENTS = ("segments", "chunks", "transcription", "sentence_info")
# Keys that lead to results: DashScope's channels, Volcengine's result and lhotse's mixed cuts.
WRAPPERS = ("transcripts", "result", "results", "tracks", "cut")
# Keys that say which recording a lone segment is from.
RECORDINGS = ("recording_id", "key", "uttid", "audio_filepath", "wav_name")
# FunASR's other spellings of a text. The last two have a space between tokens.
SPELLINGS = ("text_tn", "ctc_text", "raw_text", "text_seg")
# Lists that spell a text piece by piece, and the keys of the text in their entries.
PIECES = ("words", "word_segments", "tokens", "chars", "timestamps", "ctc_timestamps", "alignment")
PIECE_TEXT = ("word", "text", "char", "token", "symbol")
CONFIDENCES = ("probability", "score", "confidence", "p")
# Lists with a start and an end for each spoken token.
TIME_PAIRS = ("timestamp", "ts_list")
# Lists that run beside a list of bare tokens.
PER_TOKEN = (
    *TIME_PAIRS,
    *("timestamps", "durations", "ys_log_probs", "ys_probs", "lm_probs", "context_scores"),
)
