import shutil

import torch
from transformers import AutoConfig, DebertaV2Config, DebertaV2ForSequenceClassification


def save_tiny_deberta(bert, folder):
    """A narrow DeBERTa-v3 with random weights, and the tokenizer of the BERT in that folder."""
    shutil.copytree(bert, folder)
    config = DebertaV2Config(
        vocab_size=AutoConfig.from_pretrained(bert).vocab_size,
        hidden_size=64,
        pooler_hidden_size=64,
        intermediate_size=64,
        num_attention_heads=2,
        num_hidden_layers=12,
        num_labels=3,
        initializer_range=0.04,
        relative_attention=True,
        position_buckets=256,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
    )
    torch.manual_seed(0)
    network = DebertaV2ForSequenceClassification(config)
    # Sharp attention, so that the states depend on the passage and on its distances.
    for name, weight in network.named_parameters():
        if name.endswith(("query_proj.weight", "key_proj.weight")):
            weight.data *= 4
    network.save_pretrained(folder)
    return str(folder)
