"""The named sets of settings that a model is trained with."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    description: str

    # The model
    width: int
    heads: int
    feed_forward_width: int
    language_layers: int
    object_layers: int
    cross_layers: int
    dropout: float
    attention_dropout: float
    word_pieces: int

    # The training
    max_epochs: int
    item_budget: int  # items to see over all epochs, so that a larger split gets fewer epochs
    batch_size: int
    learning_rate: float
    warm_up_share: float
    weight_decay: float
    label_smoothing: float
    max_gradient_norm: float

    def epochs(self, items: int) -> int:
        return max(1, min(self.max_epochs, self.item_budget // items))


RECIPES: dict[str, Recipe] = {
    "small": Recipe(
        description="A small LXMERT from scratch: minutes on two cores, with no download.",
        width=96,
        heads=4,
        feed_forward_width=192,
        language_layers=1,
        object_layers=1,
        cross_layers=2,
        dropout=0.0,
        attention_dropout=0.0,
        word_pieces=4000,
        max_epochs=20,
        item_budget=80_000,
        batch_size=32,
        learning_rate=6e-4,
        warm_up_share=0.1,
        weight_decay=0.5,
        label_smoothing=0.1,
        max_gradient_norm=1.0,
    ),
}
