"""Every model by name."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from eventlm.models import settings

if TYPE_CHECKING:
    from eventlm.models.base.event_model import EventModel


class Registered(NamedTuple):
    class_name: str  # in the module that has the model's name
    settings: type[settings.ModelSettings]
    family: str  # picks the perturbation recipe


MODELS = {
    "rnnlm": Registered("Rnnlm", settings.RnnlmSettings, "autoregressive"),
    "rnnlm_role": Registered("RnnlmRole", settings.RoleSettings, "autoregressive"),
    "vae": Registered("Vae", settings.VaeSettings, "autoencoder"),
    "nohier": Registered("Nohier", settings.QuantisedSettings, "autoencoder"),
    "haqae": Registered("Haqae", settings.HaqaeSettings, "autoencoder"),
    "pointer": Registered("Pointer", settings.PointerSettings, "autoregressive"),
    "gpt2": Registered("Gpt2", settings.Gpt2Settings, "autoregressive"),
}


def model_class(name: str) -> type[EventModel]:
    return getattr(import_module(f"eventlm.models.{name}"), MODELS[name].class_name)
