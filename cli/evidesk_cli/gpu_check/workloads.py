"""Each network that can run on a GPU, through the classes that the services use."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch

from evidesk import encoder
from evidesk.arrays import Arrays, Floats
from evidesk.corpora.gold import GoldPair
from evidesk.encoder.transformer import Transformer
from evidesk.models import reader
from evidesk.models.base import Document
from evidesk.models.batches import shuffled_batches
from evidesk.models.bert import BATCH_TOKENS
from evidesk.models.bert.batcher import Batcher
from evidesk.models.bert.network import Classifier
from evidesk.models.bert.pairs import PairEncoder, as_inputs
from evidesk.models.bert.training_loop import BertTrainingLoop
from evidesk.models.bilstm.learner import Learner
from evidesk.models.bilstm.network import Network
from evidesk.models.bilstm.scorer import BiLstmScorer
from evidesk.models.bilstm.training_loop import RATE
from evidesk.models.hardware import use_device
from evidesk.models.word_table import WordTable
from evidesk.settings import Settings
from evidesk_cli.gpu_check.comparison import CLAIM, Run, Workload, sample_pairs

# Half precision stays well inside these, and an answer that ignores the sentence differs by 1 or more.
_INFERENCE, _ROUNDED = 0.05, 0.4
_WORD_WIDTH = 100


def workloads(settings: Settings, bert: str) -> list[Workload]:
    """`bert` names any BERT checkpoint, which gets a random output layer."""
    hub = {
        "encoder": (_encoding, settings.encoder),
        "multilingual encoder": (_encoding, encoder.MULTILINGUAL_ENCODER),
        "cross-encoder": (_cross_encoding, encoder.CROSS_ENCODER),
        "multilingual cross-encoder": (_cross_encoding, encoder.MULTILINGUAL_CROSS_ENCODER),
        "stance": (_stances, reader.ENGLISH),
    }
    return [
        *(Workload(name, partial(load, model), _INFERENCE, model) for name, (load, model) in hub.items()),
        Workload("BiLSTM scoring", _bilstm_scoring, _INFERENCE),
        # These three use bfloat16, which keeps only 8 bits, on whichever device has it.
        Workload("BiLSTM training", _bilstm_training, _ROUNDED),
        Workload("BERT scoring", partial(_bert_scoring, bert), _ROUNDED, bert),
        Workload("BERT training", partial(_bert_training, bert), _ROUNDED, bert),
    ]


def _encoding(name: str, settings: Settings) -> Run:
    network = Transformer(encoder.checkpoint(name), settings, encoder.MAX_TOKENS)
    return lambda pairs: network.mean_states(_sentences(pairs))


def _cross_encoding(name: str, settings: Settings) -> Run:
    network = Transformer(encoder.checkpoint(name), settings, encoder.MAX_TOKENS)
    return lambda pairs: network.states_after(CLAIM, [[pair.sentence] for pair in pairs])


def _stances(name: str, settings: Settings) -> Run:
    network = reader.Reader(name, settings, full_precision=True)
    return lambda pairs: np.array(
        [each.logits for each in network.read([(CLAIM, p.sentence) for p in pairs]) if each]
    )


def _bilstm_scoring(settings: Settings) -> Run:
    table, network = _untrained_bilstm()
    return partial(_bilstm_scores, table, network.arrays(), use_device(settings))


def _bilstm_training(settings: Settings) -> Run:
    """Gives what training changed in the scores. Its dropout is drawn alike on any device."""
    device = use_device(settings)

    def run(pairs: Sequence[GoldPair]) -> Floats:
        table, network = _untrained_bilstm()
        before = _bilstm_scores(table, network.arrays(), device, pairs)
        learner = Learner(network, table, _sentences(pairs), [pair.evidence for pair in pairs], device)
        learner.run(3, learner.adam(RATE), np.random.default_rng(0))
        return _bilstm_scores(table, learner.weights(), device, pairs) - before

    return run


def _untrained_bilstm() -> tuple[WordTable, Network]:
    random = np.random.default_rng(0)
    words = sorted({word for pair in sample_pairs() for word in pair.sentence.lower().split()})
    vectors = random.normal(0, 0.5, (len(words), _WORD_WIDTH)).astype(np.float16)
    return WordTable.from_words(words, vectors), Network.fresh(_WORD_WIDTH, random)


def _bilstm_scores(
    table: WordTable, weights: Arrays, device: torch.device, pairs: Sequence[GoldPair]
) -> Floats:
    return BiLstmScorer(table, weights, device).score([Document(_sentences(pairs))])[0]


def _bert_scoring(name: str, settings: Settings) -> Run:
    files, device = encoder.checkpoint(name), use_device(settings)
    torch.manual_seed(0)
    classifier, tokens = Classifier(files, device), PairEncoder(files)
    # A new batcher for each run, since one would remember its scores.
    return lambda pairs: Batcher(classifier, BATCH_TOKENS[device.type]).score(
        [tokens.encode(CLAIM, pair.sentence) for pair in pairs]
    )


def _bert_training(name: str, settings: Settings) -> Run:
    """Gives what training changed in the logits. Dropout is off, since each device draws its own."""
    files, device = encoder.checkpoint(name), use_device(settings)
    tokens = PairEncoder(files)

    def run(pairs: Sequence[GoldPair]) -> Floats:
        torch.manual_seed(0)
        loop = BertTrainingLoop(pairs, str(files.weights_file.parent), device)
        loop.network.eval()
        inputs = as_inputs([tokens.encode(CLAIM, pair.sentence) for pair in pairs], device)
        with torch.no_grad():
            before = loop.network(**inputs).logits
        batches = shuffled_batches(loop.lengths, loop.batch_size, np.random.default_rng(0))
        for step, batch in enumerate(batches):
            loop.learn(batch, step, len(batches))
        with torch.no_grad():
            change: Floats = (loop.network(**inputs).logits - before).cpu().numpy()
        return change

    return run


def _sentences(pairs: Sequence[GoldPair]) -> list[str]:
    return [pair.sentence for pair in pairs]
