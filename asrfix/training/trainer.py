"""The one training loop, for every architecture and stage."""

import logging
import math
import sys
import time
from itertools import islice
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from asrfix.data.sources import mix
from asrfix.errors import AsrfixError
from asrfix.files import discard_scratch
from asrfix.models import model_class
from asrfix.models.base import Material
from asrfix.settings import validate
from asrfix.training.checkpoint import Checkpoint
from asrfix.training.config import Stage, TrainConfig
from asrfix.training.stream import Position, StageStream, Step
from asrfix.training.validation import read_dev_sets, validate_model

log = logging.getLogger(__name__)
# Sentences that a new model may build its vocabulary from.
_MATERIAL_LINES = 1_000_000
_BAR = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"


def _precision(config: TrainConfig) -> str:
    """Mixed precision where the hardware has it; emulated bf16 is far slower than fp32."""
    if config.precision != "auto":
        return config.precision
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if torch.cpu._is_avx512_bf16_supported() else "no"


def learning_rate(stage: Stage, step: int, progress: float) -> float:
    warmth = (step + 1) / max(stage.warmup_steps, 1)
    if stage.decay == "inverse_sqrt":
        return stage.learning_rate * min(warmth, 1 / math.sqrt(warmth))
    return stage.learning_rate * min(warmth, 1 - progress * (1 - stage.final_rate_share))


class Trainer:
    def __init__(self, config: TrainConfig, base_model: Path | None = None) -> None:
        self.config = config
        self._dev_sample = read_dev_sets(config.dev.pairs, config.dev.sample_lines)
        self.accelerator = Accelerator(mixed_precision=_precision(config))
        set_seed(config.seed)
        kind = model_class(config.architecture)
        settings = validate(kind.settings_class, config.model, "model")
        sources = [source for stage in config.stages for source in stage.data]
        sample = islice(mix(sources, [1] * len(sources), "material"), _MATERIAL_LINES)
        material = Material(config.noise.load(), (line.pair for line in sample), base_model)
        self.model = kind.create(settings, material)
        if self.accelerator.mixed_precision == "bf16":
            # Autocast would convert the frozen weights again at every step.
            for module in self.model.modules():
                if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
                    module.to(torch.bfloat16)
        self._prepared = self.accelerator.prepare(self.model)

    def run(self, stage: Stage, fingerprint: str) -> Checkpoint:
        """Bring the model to the end of `stage`, from wherever an earlier run stopped."""
        path = self.config.output / "checkpoints" / f"{stage.name}.pt"
        path.parent.mkdir(parents=True, exist_ok=True)
        discard_scratch(path)
        state = Checkpoint.resume(path, fingerprint)
        if state.step:
            self.model.load_trained_state(state.weights)
            progress = "already done" if state.finished else f"resuming after step {state.step}"
            log.info("%s: %s", stage.name, progress)
        if not state.finished:
            logs = self.config.output / "tensorboard" / stage.name
            with SummaryWriter(logs, purge_step=state.step + 1) as board:
                self._train(stage, state, path, board)
                if not state.step:
                    raise AsrfixError(f"stage '{stage.name}' has no training lines; check its data")
                if state.step % self.config.dev.every_steps:
                    self._validate(stage, state, board)
            state.weights, state.optimiser, state.finished = self.model.trained_state(), {}, True
            state.save(path)
        return state

    def _train(self, stage: Stage, state: Checkpoint, path: Path, board: SummaryWriter) -> None:
        optimiser = self._new_optimiser()
        if state.step:
            optimiser.load_state_dict(state.optimiser)
        steps = StageStream(self.config, stage, self.model).steps(Position(*state.position))
        saved_at = time.monotonic()
        # A log file gets the bar less often than a terminal.
        pause = 0.5 if sys.stderr.isatty() else 30
        with tqdm(
            desc=stage.name,
            total=1.0,
            initial=state.progress,
            bar_format=_BAR,
            mininterval=pause,
            miniters=0,
        ) as bar:
            for step in steps:
                rate = learning_rate(stage, state.step, step.progress)
                # Seeding each step makes dropout the same with or without a restart.
                torch.manual_seed(self.config.seed + state.step)
                loss = self._update(step, optimiser, rate)
                state.step, state.tokens = state.step + 1, state.tokens + step.tokens
                state.position, state.progress = (*step.following,), step.progress
                board.add_scalar("train/loss", loss, state.step)
                board.add_scalar("train/learning_rate", rate, state.step)
                bar.set_postfix(
                    step=state.step, tokens=f"{state.tokens:,}", loss=loss, refresh=False
                )
                bar.update(step.progress - bar.n)
                if state.step % self.config.dev.every_steps == 0:
                    self._validate(stage, state, board)
                if time.monotonic() - saved_at >= self.config.checkpoint_seconds:
                    state.weights, state.optimiser = (
                        self.model.trained_state(),
                        optimiser.state_dict(),
                    )
                    state.save(path)
                    saved_at = time.monotonic()
            bar.update(1 - bar.n)

    def _new_optimiser(self) -> torch.optim.Optimizer:
        trained = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        decay = self.config.weight_decay
        adam = torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=decay, fused=True)
        return self.accelerator.prepare(adam)

    def _update(self, step: Step, optimiser: torch.optim.Optimizer, rate: float) -> float:
        self.model.train()
        total = 0.0
        for batch in step.batches:
            loss = self._prepared(batch) / step.tokens
            self.accelerator.backward(loss)
            total += loss.item()
        # Not the accelerator's own clipping, which would unscale earlier stages' optimisers too.
        self.accelerator.unscale_gradients(optimiser)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        for group in optimiser.param_groups:
            group["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()
        return total

    def _validate(self, stage: Stage, state: Checkpoint, board: SummaryWriter) -> None:
        self.model.eval()
        with self.accelerator.autocast():
            dev = validate_model(self.model.proposer(), self._dev_sample, self.config.dev.max_harm)
        board.add_scalar("dev/werr", dev.werr, state.step)
        board.add_scalar("dev/min_confidence", dev.min_confidence, state.step)
        tqdm.write(f"{stage.name}: step {state.step}, dev WERR {dev.werr:.2f}%", sys.stderr)
        if dev.werr >= state.best_werr:
            state.best_werr = dev.werr
            state.best_weights = {n: w.clone() for n, w in self.model.trained_state().items()}
