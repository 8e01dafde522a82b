"""The models, found by name and imported only when used."""

from importlib import import_module
from pathlib import Path

from evidesk.catalog import model_info
from evidesk.models.base import Model
from evidesk.settings import Settings

_MODULES = {
    "scout": "scout",
    "adaptive": "scout",
    "bilstm-direct": "bilstm",
    "bilstm-pre": "bilstm",
    "bilstm-fine": "bilstm",
    "bert": "bert",
}


def load_model(name: str, settings: Settings, base: Path | None = None) -> Model:
    """`base` is the folder that `evidesk pretrain` wrote, for the models that start from one."""
    module = import_module(f"{__name__}.{_MODULES[model_info(name).name]}")
    model: Model = module.load(name, settings, base)
    return model
