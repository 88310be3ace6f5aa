"""Finding a spaCy pipeline: a folder, an installed package, or conda-forge's build of it."""

import importlib.util
from pathlib import Path

from filelock import FileLock

from eventlm.errors import UserError
from eventlm.fetch.cache import cache_folder, from_url
from eventlm.files import atomic

CHANNEL, VERSION = "conda-forge", "3.8.0"
# Build and sha256 of each English pipeline on conda-forge.
PACKAGES = {
    "en_core_web_sm": (
        "pyhd8ed1ab_0",
        "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    ),
    "en_core_web_md": (
        "pyhd8ed1ab_0",
        "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    ),
    "en_core_web_lg": (
        "pyhd8ed1ab_0",
        "7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
    ),
    "en_core_web_trf": (
        "pyh55bf090_0",
        "7e22de22a48a29d45fb04a372dd5d2dc25b969a4ffaade924d7c0a3c805f2eaf",
    ),
}


def find_pipeline(name: str) -> Path:
    """The folder that holds the pipeline's config.cfg."""
    if Path(name).is_dir():
        root = Path(name)
    elif name.isidentifier() and (spec := importlib.util.find_spec(name)) and spec.origin:
        root = Path(spec.origin).parent
    elif name in PACKAGES:
        if name.endswith("_trf") and not importlib.util.find_spec("spacy_curated_transformers"):
            raise UserError(
                f"{name} needs spacy-curated-transformers. Install eventlm's trf extra "
                "(pip install -e '.[trf]' in its folder), or name another pipeline."
            )
        root = _unpacked(name) / "site-packages" / name
    else:
        raise UserError(
            f'The spaCy pipeline "{name}" is not a folder or an installed package. Install it, '
            f"or name one that eventlm can download: {', '.join(PACKAGES)}."
        )
    for config in (root / "config.cfg", *root.glob("*/config.cfg")):
        if config.is_file():
            return config.parent
    raise UserError(f'"{name}" is not a spaCy pipeline: it has no config.cfg.')


def _unpacked(name: str) -> Path:
    build, checksum = PACKAGES[name]
    folder = cache_folder() / f"{name}-{checksum[:16]}"
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            from rattler import Channel
            from rattler.package_streaming import extract

            file_name = f"spacy-model-{name}-{VERSION}-{build}.conda"
            archive = from_url(f"{Channel(CHANNEL).base_url}noarch/{file_name}", checksum)
            with atomic(folder) as draft:
                extract(archive, draft)
    return folder
