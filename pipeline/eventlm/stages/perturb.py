"""The training examples under each family's recipe."""

from typing import Any

from eventlm.files import atomic_folder, write_json
from eventlm.prepare.perturb import write_examples
from eventlm.prepare.tokens import Tokens
from eventlm.project import paths
from eventlm.project.params import Params


def watched(params: Params) -> dict[str, Any]:
    return {"perturbation": params.chosen_perturbation()}


def run(params: Params) -> None:
    tokens, settings = Tokens(paths.TOKENS), params.perturb
    recipes = {"autoregressive": settings.autoregressive, "autoencoder": settings.autoencoder}
    with atomic_folder(paths.EXAMPLES) as draft:
        copies = {
            family: write_examples(
                tokens,
                params.chosen_perturbation(),
                recipe,
                settings.seed,
                draft / f"{family}.parquet",
            )
            for family, recipe in recipes.items()
        }
        made: dict[str, Any] = {"kind": settings.kind}
        if settings.kind != "none":
            made |= {"seed": settings.seed, **params.chosen_perturbation().settings.model_dump()}
        write_json(draft / paths.PERTURBATION.name, made)
    write_json(paths.METRICS / "perturb.json", {"originals": len(tokens), "copies": copies})
