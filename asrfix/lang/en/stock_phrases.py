"""What Whisper invents over English silence, and what speakers really repeat."""

import re

from asrfix.lang.stock_phrases import StockPhrases, any_of

_TEXT = "(?:english|closed)?(?:subtitles?|subs|captions?|captioning|transcript|transcription)"
_MADE = "(?:provided|made|created|produced)"
_MAKER = ".{1,30}(?:org|com|net|couk|ai|community|team|studios?|media)"
_CREDIT = (
    f"{_TEXT}{_MADE}?:?by:?{_MAKER}|(?:subtitled|captioned|transcribed|translated)by:?{_MAKER}"
)
_VOCABULARY = (
    "please dont donot forget remember besure makesure if you enjoyed enjoy liked like this the "
    "video videos episode to and also comment share subscribe my our channel for more hit ring "
    "click smash that bell button notification giveit leave a thumbsup thanks thankyou watching "
    "so below"
)
_APPEAL = (
    "(?=.*subscribe)"
    "(?=.*(?:(?:my|our|the|this)channel|like(?:and|comment|share)|video|bell|watching)|please)"
    f"(?!you){any_of(_VOCABULARY)}+"
)
_FAREWELL = (
    "(?:thanks|thankyou)(?:all)?(?:somuch|verymuch)?forwatching(?:thisvideo)?"
    "(?:(?:and)?(?:ill)?seeyou(?:nexttime|inthenextvideo))?"
)
_EMPHATIC = "yes yeah yep no ok okay right oh ah uh um mm hmm mhm go bye very really wait blah"
_DIGITS = "zero oh one two three four five six seven eight nine ten hundred thousand point"

STOCK_PHRASES = StockPhrases(
    invented=re.compile(f"{_CREDIT}|{_APPEAL}|{_FAREWELL}"),
    emphatic=re.compile(f"{any_of(_EMPHATIC)}+"),
    endless=re.compile(f"(?:ha|ho|la|na)+|(?:\\d|{any_of(_DIGITS)})+"),
)
