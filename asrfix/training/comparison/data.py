"""Make a comparison's pair folders from files of source and correction."""

import logging
from pathlib import Path

from asrfix.errors import AsrfixError
from asrfix.files import new_folder
from asrfix.formats.pairs import read_tsv_pairs
from asrfix.formats.tables import write_table
from asrfix.settings import Settings
from asrfix.training.splits import held_out, lines_of, shuffled_without

log = logging.getLogger(__name__)
_MOST_DEV_PAIRS = 400


class Split(Settings):
    train: Path
    test: Path

    def folders(self, output: Path) -> dict[str, Path]:
        names = {"train": "train", "dev": "dev", "test": f"test/{self.test.stem}"}
        return {name: output / "split" / folder for name, folder in names.items()}

    def write(self, output: Path) -> None:
        """Training loses its repeats and what it shares with the test, and gives a tenth to dev."""
        given, test = (list(read_tsv_pairs(path)) for path in (self.train, self.test))
        kept = shuffled_without(given, lines_of(test))
        train, dev = held_out(kept, _MOST_DEV_PAIRS)
        if not (train and test):
            raise AsrfixError(f"{self.train if test else self.test}: too few pairs of its own")
        log.info(
            "%s: %d of %d pairs are repeats or overlap the test; %d train and %d are dev",
            *(self.train, len(given) - len(kept), len(given), len(train), len(dev)),
        )
        for folder, pairs in zip(self.folders(output).values(), (train, dev, test), strict=True):
            with new_folder(folder) as scratch:
                for side, name in enumerate(("hyp", "ref")):
                    write_table(((str(n), p[side]) for n, p in enumerate(pairs, 1)), scratch / name)
