"""Retrains personal models, registers them in MLflow, and pre-trains the shared ones."""
