from evidesk import encoder
from evidesk_cli.commands.prepare import download
from tests.deploy.manifests import DEPLOY


def test_the_image_is_built_with_exactly_the_models_that_the_services_use(monkeypatch):
    asked = set()
    monkeypatch.setattr(encoder, "find_checkpoint", lambda name, revision: asked.add(f"{name} {revision}"))

    download(everything=True)

    assert set((DEPLOY.parent / "requirements" / "models.txt").read_text().splitlines()) == asked
