"""The default model on a few sentences, with no service around it."""

from evidesk.encoder import encoder_for
from evidesk.models import load_model
from evidesk.models.base import Document
from evidesk.settings import Settings

SETTINGS = Settings(device="cpu", threads=1)


def prepared(claim, sentences, name="scout"):
    vectors = encoder_for(name, SETTINGS).encode(sentences)
    return Document(sentences, vectors, load_model(name, SETTINGS).prepare(claim, sentences, vectors))


def prior_scores(name, claim, sentences):
    return load_model(name, SETTINGS).scorer(claim, {}).score([prepared(claim, sentences, name)])[0]
