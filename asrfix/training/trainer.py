"""The one training loop, for every architecture and stage."""

import logging
import math
import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import timedelta
from itertools import count, islice
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, InitProcessGroupKwargs, set_seed
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from asrfix.correct.corrector import Corrector
from asrfix.correct.loading import as_model, starting_weights
from asrfix.errors import AsrfixError
from asrfix.files import discard_scratch
from asrfix.formats.pairs import Pair
from asrfix.models import model_class
from asrfix.models.base import BuildInputs, CorrectorModel
from asrfix.models.folder import ModelFolder
from asrfix.settings import validate
from asrfix.training.checkpoint import Checkpoint
from asrfix.training.config import Stage, TrainConfig
from asrfix.training.data import mix
from asrfix.training.dev_loss import dev_loss
from asrfix.training.fit_folder import inherited_weights
from asrfix.training.stream import Position, StageStream, Step
from asrfix.training.validation import read_dev_sets, validate_model

log = logging.getLogger(__name__)
# Sentences that a new model may build its vocabulary from.
_MATERIAL_LINES = 1_000_000
_SEEDS_APART = 100_000_007
_BAR = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"


def _precision(config: TrainConfig, on_cpu: bool) -> str:
    """Mixed precision where the hardware has it; emulated bf16 is far slower than fp32."""
    if config.precision != "auto":
        return config.precision
    if not on_cpu:
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if torch.cpu._is_avx512_bf16_supported() else "no"


def _accelerator(config: TrainConfig, on_cpu: bool) -> Accelerator:
    together = [
        # Some architectures have heads that a batch may not reach.
        DistributedDataParallelKwargs(broadcast_buffers=False, find_unused_parameters=True),
        # The others wait while the leader validates.
        InitProcessGroupKwargs("gloo" if on_cpu else "nccl", timeout=timedelta(hours=2)),
    ]
    return Accelerator(
        cpu=on_cpu,
        mixed_precision=_precision(config, on_cpu),
        kwargs_handlers=together if int(os.environ.get("WORLD_SIZE", 1)) > 1 else [],
    )


def learning_rate(stage: Stage, step: int, progress: float) -> float:
    warmth = (step + 1) / max(stage.warmup_steps, 1)
    if stage.decay == "inverse_sqrt":
        return stage.learning_rate * min(warmth, 1 / math.sqrt(warmth))
    return stage.learning_rate * min(warmth, 1 - progress * (1 - stage.final_rate_share))


def _first_model(config: TrainConfig, base_model: Path | None) -> CorrectorModel:
    kind = model_class(config.architecture)
    settings = validate(kind.settings_class, config.model, "model")
    sources = [source for stage in config.stages for source in stage.data]

    def sample() -> Iterator[Pair]:
        lines = islice(mix(sources, [1] * len(sources), "build_inputs"), _MATERIAL_LINES)
        yield from (line.pair for line in lines)

    build_inputs = BuildInputs(
        config.noise.load(),
        sample(),
        base_model,
        config.noise.confusion_sets,
        config.task,
        config.word_counts,
    )
    if config.start_from:
        return kind.grow(settings, ModelFolder.open(config.start_from), build_inputs)
    return kind.create(settings, build_inputs)


class Trainer:
    """Under torchrun every process takes a share of each step. One leads: it scores and saves."""

    def __init__(
        self, config: TrainConfig, base_model: Path | None = None, on_cpu: bool = False
    ) -> None:
        self.config = config
        self._dev_samples = {
            own: read_dev_sets(
                [own] if own else config.dev.pairs, config.goal, config.dev.sample_lines
            )
            for own in dict.fromkeys([None, *(stage.dev for stage in config.stages)])
        }
        self.accelerator = _accelerator(config, on_cpu or not torch.cuda.is_available())
        self.leads: bool = self.accelerator.is_main_process
        set_seed(config.seed)
        self.model = _first_model(config, base_model)
        if self.accelerator.mixed_precision == "bf16":
            # Autocast would convert the frozen weights again at every step.
            for module in self.model.modules():
                if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
                    module.to(torch.bfloat16)
        self._prepared = self.accelerator.prepare(self.model)

    def run(self, stage: Stage, fingerprint: str) -> Checkpoint:
        """Bring the model to the end of `stage`, from wherever an earlier run stopped."""
        path = self.config.output / "checkpoints" / f"{stage.name}.pt"
        state = Checkpoint.resume(path, fingerprint)
        if state.step:
            self.model.load_trained_state(state.weights)
        if not self.leads:
            deque(() if state.finished else self._steps(stage, state), maxlen=0)
            return state
        path.parent.mkdir(parents=True, exist_ok=True)
        discard_scratch(path)
        if state.step:
            progress = "already done" if state.finished else f"resuming after step {state.step}"
            log.info("%s: %s", stage.name, progress)
        if not state.finished:
            logs = self.config.output / "tensorboard" / stage.name
            with SummaryWriter(logs, purge_step=state.step + 1) as board:
                self._lead(stage, state, path, board)
                if not state.step:
                    raise AsrfixError(f"stage '{stage.name}' has no training lines; check its data")
                if state.step % self.config.dev.every_steps:
                    self._validate(stage, state, board)
            self._try_average(stage, state)
            state.weights, state.optimiser, state.finished = self.model.trained_state(), {}, True
            state.save(path)
        return state

    def _steps(self, stage: Stage, state: Checkpoint) -> Iterator[tuple[float, float]]:
        """Keep `state` up to date, and yield each step's loss and learning rate."""
        optimiser = self.new_optimiser()
        if state.step:
            optimiser.load_state_dict(state.optimiser)
        for step in StageStream(self.config, stage, self.model).steps(Position(*state.position)):
            rate = learning_rate(stage, state.step, step.progress)
            # Seeding each step makes dropout the same with or without a restart.
            process = self.accelerator.process_index
            torch.manual_seed(self.config.seed + state.step + _SEEDS_APART * process)
            loss = self.update(step, optimiser, rate)
            state.step, state.tokens = state.step + 1, state.tokens + step.tokens
            state.position, state.progress = (*step.following,), step.progress
            state.optimiser = optimiser.state_dict()
            yield loss, rate

    def _lead(self, stage: Stage, state: Checkpoint, path: Path, board: SummaryWriter) -> None:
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
            for loss, rate in self._steps(stage, state):
                board.add_scalar("train/loss", loss, state.step)
                board.add_scalar("train/learning_rate", rate, state.step)
                bar.set_postfix(
                    step=state.step, tokens=f"{state.tokens:,}", loss=loss, refresh=False
                )
                bar.update(state.progress - bar.n)
                if state.step % self.config.dev.every_steps == 0:
                    self._validate(stage, state, board)
                if time.monotonic() - saved_at >= self.config.checkpoint_seconds:
                    state.weights = self.model.trained_state()
                    state.save(path)
                    saved_at = time.monotonic()
            bar.update(1 - bar.n)

    def new_optimiser(self) -> torch.optim.Optimizer:
        trained = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        decay = self.config.weight_decay
        adam = torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=decay, fused=True)
        return self.accelerator.prepare(adam)

    def update(self, step: Step, optimiser: torch.optim.Optimizer, rate: float) -> float:
        self.model.train()
        accelerator, total = self.accelerator, torch.zeros((), device=self.accelerator.device)
        share = step.share(accelerator.process_index, accelerator.num_processes)
        # Gradients are averaged over the processes, so one with no share joins in with zeros.
        weight = accelerator.num_processes / step.tokens if share else 0.0
        for left, batch in zip(count(max(len(share), 1) - 1, -1), share or [step.batches[0][:1]]):
            with accelerator.no_sync(self._prepared) if left else nullcontext():
                loss = self._prepared(batch) * weight
                accelerator.backward(loss)
            total += loss.detach()
        # Not the accelerator's own clipping, which would unscale earlier stages' optimisers too.
        self.accelerator.unscale_gradients(optimiser)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        for group in optimiser.param_groups:
            group["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()
        return float(accelerator.reduce(total, "mean"))

    def _validate(self, stage: Stage, state: Checkpoint, board: SummaryWriter) -> None:
        for name, figure in self._compete(stage, state, f"step {state.step}").items():
            board.add_scalar(f"dev/{name}", figure, state.step)
        if stage.average_last > 1:
            state.recent = [*state.recent, self._snapshot()][-stage.average_last :]

    def _try_average(self, stage: Stage, state: Checkpoint) -> None:
        recent, state.recent = state.recent, []
        if len(recent) > 1:
            mean = {name: sum(each[name] for each in recent) / len(recent) for name in recent[0]}
            self.model.load_trained_state(mean)
            self._compete(stage, state, f"mean of {len(recent)} checkpoints")
            self.model.load_trained_state(recent[-1])

    def _compete(self, stage: Stage, state: Checkpoint, label: str) -> dict[str, float]:
        """Score the current weights on dev, and keep them if they are the stage's best."""
        self.model.eval()
        sets, goal = self._dev_samples[stage.dev], self.config.goal
        with self.accelerator.autocast():
            if self.config.dev.choose_by == "loss":
                dev_score = -dev_loss(self.model, sets, self.config)
                figures, summary = {"loss": -dev_score}, f"loss {-dev_score:.4f}"
            else:
                dev = validate_model(self._corrector(), sets, goal)
                dev_score, summary = dev.dev_score, f"{goal.measure} {dev.dev_score:.2f}%"
                figures = {goal.measure.lower(): dev_score, "min_confidence": dev.min_confidence}
        tqdm.write(f"{stage.name}: {label}, dev {summary}", sys.stderr)
        if dev_score >= state.best_werr:
            state.best_werr, state.best_weights = dev_score, self._snapshot()
        return figures

    def _corrector(self) -> Corrector:
        config, model = self.config, as_model(self.model.proposer())
        weights = starting_weights(inherited_weights(config), config.lang)
        return Corrector(model, 0.0, config.lang, task=config.task, weights=weights)

    def _snapshot(self) -> dict[str, torch.Tensor]:
        return {name: w.to("cpu", copy=True) for name, w in self.model.trained_state().items()}
