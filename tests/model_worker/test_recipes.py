from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import (
    AutoTokenizer,
    BertConfig,
    BertModel,
    LxmertConfig,
    LxmertModel,
    PreTrainedTokenizerFast,
)

from annotation.errors import Refused
from annotation.evaluation.recipes import MBERT, RECIPES, parse_settings, recipe_with
from model_worker.beginnings import from_recipe
from model_worker.interchange import transformers_weights
from model_worker.layers import Layout
from model_worker.tokenizer import learn_tokenizer
from tests import needs

SIZES = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 24, "vocab_size": 60}
FITTING = {"width": 16, "heads": 2, "feed_forward_width": 24, "object_layers": 1, "cross_layers": 2}


@pytest.fixture
def saved(tmp_path):
    """A tiny BERT of three layers and a tiny LXMERT, as transformers saves them."""
    layers = {"l_layers": 2, "r_layers": 1, "x_layers": 2, "visual_feat_dim": 8}
    networks = {
        "bert": BertModel(BertConfig(**SIZES, num_hidden_layers=3)),
        "lxmert": LxmertModel(LxmertConfig(**SIZES, **layers)),
    }
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=learn_tokenizer(["chi è?"] * 2, 60))
    for name, network in networks.items():
        network.save_pretrained(tmp_path / name)
        tokenizer.save_pretrained(tmp_path / name)
    return {name: tmp_path / name for name in networks}


def begin(saved, name="paper", dimensions=8, **settings):
    folders = {"language_model": saved["bert"], "lxmert": saved["lxmert"]}
    if name == "en-pretrained":
        folders["language_model"] = saved["lxmert"]
    overrides = {key: str(value) for key, value in (folders | settings).items()}
    recipe = recipe_with(name, FITTING | {"language_layers": 2} | overrides)
    return from_recipe(recipe, ["chi è?"], ["no", "si"], dimensions, blind=False)


def taken_from(folder, checkpoint):
    """The modules whose matrices are those in the folder."""
    ours = transformers_weights(checkpoint.model.state_dict())
    return {
        ".".join(name.split(".")[: 2 if name.startswith("encoder") else 1])
        for name, weight in load_file(folder / "model.safetensors").items()
        if weight.ndim == 2 and weight.equal(ours.get(f"lxmert.{name}", torch.empty(0)))
    }


def test_the_paper_takes_words_from_bert_and_objects_from_lxmert_and_counts_the_rest(saved):
    start, account = begin(saved)
    assert taken_from(saved["bert"], start) == {"embeddings", "encoder.layer"}
    assert taken_from(saved["lxmert"], start) == {"encoder.visn_fc", "encoder.r_layers"}
    assert account[:3] == [
        f"Language encoder: 37 tensors from {saved['bert']}.",
        f"Object encoder: 24 tensors from {saved['lxmert']}.",
        "Cross-modal encoder: 84 random tensors.",
    ]
    assert f"18 tensors of {saved['bert']} are not used: pooler, encoder.layer.2." in account


def test_the_english_cross_modal_weights_can_be_kept(saved):
    start, _ = begin(saved, "fast", keep_cross=True)
    assert {"encoder.x_layers", "pooler"} < taken_from(saved["lxmert"], start)


def test_the_pretrained_english_model_leaves_no_tensor_out(saved):
    assert begin(saved, "en-pretrained")[1][-1] == f"0 tensors of {saved['lxmert']} are not used."


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"lxmert": "/no/such/folder"}, "Cannot load /no/such/folder.* as lxmert=FOLDER"),
        ({"heads": 4}, "it needs heads=2"),
        ({"language_layers": 4}, "lacks 16 tensors, such as lxmert.encoder.layer.3"),
        ({"dimensions": 9}, r"visn_fc.weight has the shape \[16, 8\].* need \[16, 9\]"),
    ],
)
def test_weights_that_cannot_be_had_or_do_not_fit_are_refused(saved, settings, cause):
    with pytest.raises(Refused, match=cause):
        begin(saved, **settings)


def test_a_tensor_that_a_file_lacks_is_never_made_up(saved):
    weights = load_file(path := saved["lxmert"] / "model.safetensors")
    del weights["encoder.visn_fc.box_fc.weight"]
    save_file({name: each.clone() for name, each in weights.items()}, path, {"format": "pt"})
    with pytest.raises(Refused, match=r"lacks 1 tensors, such as .*box_fc\.weight"):
        begin(saved)


def test_a_language_model_without_its_tokenizer_is_refused(saved):
    for path in saved["bert"].glob("tokenizer*"):
        path.unlink()
    with pytest.raises(Refused, match="tokenizer"):
        begin(saved)


@torch.no_grad()
def test_the_language_encoder_computes_what_real_mbert_does_after_nine_layers():
    recipe = replace(RECIPES["paper"], lxmert="", object_layers=1, cross_layers=1)
    question = "Qual è il colore della tazza più vicina?"
    theirs = BertModel.from_pretrained(needs.hub_model(MBERT))
    words = AutoTokenizer.from_pretrained(MBERT)(question, return_tensors="pt")
    expected = theirs(**words, output_hidden_states=True).hidden_states[9]
    start, _ = from_recipe(recipe, [], ["si"], 8, blind=False)
    tokens = torch.tensor([start.tokenizer.encode(question).ids])
    found = start.model.eval().language(tokens, Layout())
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_settings_may_be_typed_as_text():
    typed = parse_settings(["max_epochs = 3", "", "keep_cross=True", "learning_rate=2e-5"])
    changed = {"max_epochs": 3, "keep_cross": True, "learning_rate": 2e-5}
    assert recipe_with("paper", typed) == replace(RECIPES["paper"], **changed)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("epochs=3", "no setting 'epochs'"),
        ("description=x", "no setting"),
        ("max_epochs", "NAME=VALUE"),
        ("max_epochs=0", "a whole number from 1"),
        ("batch_size=2.5", "a whole number"),
        ("dropout=nan", "a number from 0 to 0.9"),
        ("max_gradient_norm=inf", "a number of at least"),
        ("keep_cross=maybe", "true or false"),
        ("keep_cross=true", "needs the setting lxmert"),
        ("heads=5", "cannot be divided"),
    ],
)
def test_a_bad_setting_is_refused(line, cause):
    with pytest.raises(Refused, match=cause):
        recipe_with("small", parse_settings([line]))
