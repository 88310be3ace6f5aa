"""params.yaml, typed."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from eventlm.corpus.settings import ReaderSettings
from eventlm.errors import UserError
from eventlm.evaluation.baselines import BASELINES
from eventlm.evaluation.settings import EvaluateSettings
from eventlm.evaluation.tasks import TASKS, Task
from eventlm.models.registry import MODELS
from eventlm.prepare.cloze import ClozeSettings
from eventlm.prepare.perturbations import PERTURBATIONS, Perturbation, PerturbSettings
from eventlm.prepare.segment import SegmentSettings
from eventlm.prepare.tokens import VocabularySettings
from eventlm.project import paths
from eventlm.project.plugins import load_plugins
from eventlm.registry import Configured, D, Definition, Registry
from eventlm.settings import Settings, Text, load_yaml, read_yaml, validated
from eventlm.training.settings import RuntimeSettings, TrainSettings

REGISTRIES: tuple[Registry[Any], ...] = MODELS, PERTURBATIONS, TASKS
# Files in metrics/ and rows of the report, which a model's would collide with.
RESERVED_NAMES = "baselines", "data", "perturb", "sequences", "vocabulary", *BASELINES
Blocks = dict[str, dict[str, Any] | None]


class CorpusParams(ReaderSettings):
    path: Text = (paths.DOWNLOADS / "corpus").as_posix()
    """Your file or folder. The default stands for the download that `name` or `url` gives."""
    name: Literal["newsarticles", "allsides"] | None = "newsarticles"
    """The corpus to download: `newsarticles` or `allsides`."""
    url: Text | None = None
    """An address to download in its place."""
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")] | None = None
    """The checksum that `url` must have."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        is_download = Path(self.path) == paths.DOWNLOADS / "corpus"
        if bool(self.url) != bool(self.sha256):
            raise ValueError("url and sha256 go together")
        if self.url and not is_download:
            raise ValueError("to use url, set path back to data/downloads/corpus")
        if is_download and not (self.url or self.name):
            raise ValueError("set path to your own files, or give a name or a url to download")
        address = urlsplit(self.url or "")
        if address.password or (address.username and address.scheme.startswith("http")):
            raise ValueError(
                "url holds a password or a token, which git and dvc.lock would keep. Take it out, "
                "and put it in ~/.netrc as `machine HOST login NAME password SECRET`, or download "
                "the file yourself and set path"
            )
        if "://" in self.path:
            raise ValueError("path is for local files; put the address in url, with its sha256")
        return self

    @property
    def title(self) -> str:
        """Never a whole address or path, which may hold a user's name."""
        name = Path(self.path).name
        if Path(self.path) == paths.DOWNLOADS / "corpus":
            name = f"a download with sha256 {self.sha256}" if self.url else str(self.name)
        return " + ".join([name, *self.more])


class ParserParams(Settings):
    path: Text = (paths.DOWNLOADS / "parser").as_posix()
    """The folder of your own spaCy pipeline. It needs the English pipelines' dependency labels."""
    name: Text = "en_core_web_sm"
    """With the default `path`: an installed package, or `en_core_web_sm`, `_md`, `_lg` or
    `_trf`. The last needs `pip install '.[trf]'`."""


class VectorsParams(Settings):
    path: Text = (paths.DOWNLOADS / "vectors").as_posix()
    """Your own GloVe or word2vec text file."""
    name: Text | None = "en_core_web_lg"
    """With the default `path`: the spaCy pipeline whose vectors to use, or null for none."""


class Params(Settings):
    """Blocks of models, tasks and perturbations are checked on use, as that may import PyTorch."""

    models: list[Text] = Field(default=["rnnlm", "haqae"])
    """What to train: `rnnlm`, `rnnlm_role`, `vae`, `nohier`, `haqae`, `pointer`, `gpt2`,
    `phrase`, `vector_codes` or a plugin's. Taking one off removes its outputs from the
    workspace, and DVC's cache restores them."""
    corpus: CorpusParams = CorpusParams()
    parser: ParserParams = ParserParams()
    vectors: VectorsParams = VectorsParams()
    segment: SegmentSettings = SegmentSettings()
    vocabulary: VocabularySettings = VocabularySettings()
    cloze: ClozeSettings = ClozeSettings()
    perturb: PerturbSettings = PerturbSettings()
    perturbation: Blocks = Field(default={})
    """`{name: settings}` for a plugin's perturbation."""
    train: TrainSettings = TrainSettings()
    model: Blocks = Field(default={})
    evaluate: EvaluateSettings = EvaluateSettings()
    task: Blocks = Field(default={})
    """`{name: settings}` for a plugin's task."""
    runtime: RuntimeSettings = RuntimeSettings()

    def configured(self, registry: Registry[D], name: str, key: str = "") -> Configured[D]:
        """`key` is where params.yaml gave the name."""
        if name not in registry:
            load_plugins()
        if name not in registry:
            raise UserError(
                f'Correct {paths.PARAMS}:\n  {key or registry.kind}: "{name}" is not one of '
                f"{', '.join(registry)}. Your own {registry.kind} goes in {paths.PLUGINS}."
            )
        block, definition = getattr(self, registry.kind).get(name) or {}, registry[name]
        settings = validated(block, definition.settings, str(paths.PARAMS), registry.kind, name)
        return Configured(definition, settings)

    def settings_of(self, model: str) -> Any:
        return self.configured(MODELS, model, "models").settings

    def model_for(self, name: str) -> Definition:
        return MODELS.running(name, self.settings_of(name))

    def chosen_perturbation(self) -> Configured[Perturbation]:
        return self.configured(PERTURBATIONS, self.perturb.kind, "perturb.kind")

    def chosen_tasks(self) -> list[Configured[Task]]:
        names = dict.fromkeys(["inc", *self.evaluate.extra_tasks])
        return [self.configured(TASKS, name, "evaluate.extra_tasks") for name in names]

    def check_whole(self) -> None:
        """Every name, and every block, whether this run uses it or not."""
        load_plugins()
        for name in self.models:
            self.settings_of(name)
            if name in RESERVED_NAMES:
                raise UserError(f'A model cannot be called "{name}". Rename it in {paths.PLUGINS}.')
        self.chosen_perturbation()
        self.chosen_tasks()
        for registry in REGISTRIES:
            for name in getattr(self, registry.kind):
                self.configured(registry, name)

    def in_use(self) -> dict[str, Any]:
        """Every setting that decides the results, whether the file says it or not."""
        used: list[tuple[Registry[Any], str]] = [(MODELS, name) for name in self.models]
        used += [
            (PERTURBATIONS, self.perturb.kind),
            *((TASKS, n) for n in self.evaluate.extra_tasks),
        ]
        whole = self.model_dump(exclude={"runtime"})
        whole |= {registry.kind: {} for registry in REGISTRIES}
        for registry, name in used:
            whole[registry.kind][name] = self.configured(registry, name).settings.model_dump()
        return whole

    def own_inputs(self) -> list[Path]:
        """The user's files that stages read."""
        named = [self.corpus.path, *self.corpus.more.values(), self.parser.path, self.vectors.path]
        named += [corpus.path for corpus in self.evaluate.corpora.values()]
        named += [*self.evaluate.cloze_files.values(), *self.evaluate.task_files.values()]
        return [path for path in map(Path, named) if path.parent != paths.DOWNLOADS]


def load_params(path: Path) -> Params:
    if not path.is_file():
        raise UserError(f"There is no {path} here. Run this in a project (see `eventlm init`).")
    return load_yaml(path, Params)


def project_parser() -> str:
    """The name or folder of the spaCy pipeline of the project that you are in, or the default."""
    root = paths.project_root()
    written = read_yaml(root / paths.PARAMS) if (root / paths.LAUNCHER).is_file() else {}
    parser = validated(written.get("parser", {}), ParserParams, str(paths.PARAMS), "parser")
    return (
        parser.name if Path(parser.path) == paths.DOWNLOADS / "parser" else str(root / parser.path)
    )
