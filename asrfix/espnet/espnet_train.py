"""`espnet2.bin.asr_train`, made safe to kill and told to keep some early epochs.

ESPnet writes its only checkpoint in place, and deletes all but the best epochs.
"""

import os
from pathlib import Path
from typing import Any

import torch
from espnet2.bin.asr_train import main

from asrfix.espnet.model import EARLY
from asrfix.espnet.training import EARLY_EPOCHS_VARIABLE
from asrfix.files import discard_scratch, staged

_save_in_place = torch.save


def _save_whole(state: Any, path: Path) -> None:
    if path.name == "checkpoint.pth":
        # Resuming takes the checkpoint's epoch as done, so that epoch's weights go first.
        epoch = state["reporter"]["epoch"]
        _save_whole(state["model"], path.with_name(f"{epoch}epoch.pth"))
        if str(epoch) in os.environ[EARLY_EPOCHS_VARIABLE].split():
            _save_whole(state["model"], path.parent / EARLY / f"{epoch}epoch.pth")
    discard_scratch(path)
    with staged(path) as scratch:
        _save_in_place(state, scratch)


# Outside the guard, since ESPnet's workers import this module rather than run it.
torch.save = _save_whole  # type: ignore[assignment]

if __name__ == "__main__":
    main()
