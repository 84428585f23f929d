import pytest
import torch

from model_worker.interchange import transformers_weights
from tests.model_worker.toy import (
    FULL_SIZE,
    TINY,
    packed,
    random_batch,
    random_model,
    transformers_logits,
)


@pytest.mark.parametrize("config", [TINY, FULL_SIZE], ids=["tiny", "full size"])
@torch.no_grad()
def test_the_same_weights_give_the_same_logits_as_in_transformers(config):
    model, batch = random_model(config), random_batch(config)
    expected = transformers_logits(model, batch)
    assert (model(batch) - expected).abs().max() < 1e-3
    assert (model(packed(batch)) - expected).abs().max() < 1e-3


def test_no_two_weights_share_a_name_in_transformers():
    model = random_model(TINY)
    sizes = (transformers_weights(model.state_dict()), model.state_dict())
    assert len({sum(weight.numel() for weight in each.values()) for each in sizes}) == 1


def test_padding_changes_no_logit():
    model, batch = random_model(TINY), random_batch(TINY)
    scrambled = batch._replace(
        tokens=batch.tokens.where(batch.token_mask, 7),
        features=batch.features.where(batch.region_mask[..., None], 100),
    )
    torch.testing.assert_close(model(scrambled), model(batch))


def test_another_photo_changes_every_question_s_logits():
    model, batch = random_model(TINY), random_batch(TINY)
    swapped = batch._replace(photo_rows=1 - batch.photo_rows)
    assert ((model(swapped) - model(batch)).abs().amax(1) > 1e-2).all()


def test_only_the_last_layer_of_regions_is_left_out_of_learning():
    model = random_model(TINY)
    model(random_batch(TINY)).sum().backward()
    idle = {name for name, weight in model.named_parameters() if weight.grad is None}
    assert idle == {name for name in model.state_dict() if name.startswith("cross.2.regions.")}
