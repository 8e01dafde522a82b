"""Everything that talks to MLflow's model registry."""

from evidesk.registry.bases import register_base, served_base

__all__ = ["register_base", "served_base"]
