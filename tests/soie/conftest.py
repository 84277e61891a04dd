import pytest
from tokenizers import Tokenizer

import soie
from soie.checkpoint import TOKENIZER, locate


@pytest.fixture(scope="session")
def detie():
    return soie.load("detie")


@pytest.fixture(scope="session")
def use():
    return soie.load("use")


@pytest.fixture(scope="session")
def tokenizer():
    return Tokenizer.from_file(str(locate("detie") / TOKENIZER))


@pytest.fixture
def small_transformer(tokenizer):
    """A real, untrained Transformer that is quick to run."""
    import torch
    from transformers import AutoConfig, AutoModel

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    return AutoModel.from_config(AutoConfig.for_model("bert", vocab_size=tokenizer.get_vocab_size(), **sizes))
