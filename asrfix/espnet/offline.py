"""Keep ESPnet off the network."""

import os
from pathlib import Path
from zipfile import ZipFile

_WANTED = ("taggers/averaged_perceptron_tagger_eng.zip", "corpora/cmudict.zip")


def forestall_downloads(folder: Path) -> None:
    """ESPnet imports g2p_en, which fetches NLTK data that recognition never uses.

    Empty archives satisfy it. They go last on the search path of this process and its children.
    """
    for name in _WANTED:
        if not (path := folder / ".nltk" / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            ZipFile(path, "w").close()
    known = os.environ.get("NLTK_DATA")
    os.environ["NLTK_DATA"] = os.pathsep.join(
        filter(None, (known, str(folder.resolve() / ".nltk")))
    )
