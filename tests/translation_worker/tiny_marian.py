"""A real Marian model, small enough to learn a toy English to Italian grammar in seconds."""

import atexit
import functools
import io
import json
import shutil
import tempfile
import warnings
from pathlib import Path

from translation_worker.answers import in_context

EXAMPLES = [
    ("What is next to the keyboard?", "mouse", "Cosa c'è accanto alla tastiera?", "mouse"),
    ("Which animal is near the cat?", "mouse", "Quale animale è vicino al gatto?", "topo"),
    ("Which animal is near the dog?", "cat", "Quale animale è vicino al cane?", "gatto"),
    ("What is next to the table?", "chair", "Cosa c'è accanto al tavolo?", "sedia"),
    ("What is next to the chair?", "book", "Cosa c'è accanto alla sedia?", "libro"),
    ("What color is the car?", "red", "Di che colore è la macchina?", "rossa"),
    ("What color is the book?", "red", "Di che colore è il libro?", "rosso"),
    ("What color is the cat?", "white", "Di che colore è il gatto?", "bianco"),
    ("Who is holding the book?", "woman", "Chi tiene il libro?", "donna"),
    ("Who is holding the dog?", "man", "Chi tiene il cane?", "uomo"),
    ("Is the dog on the table?", "no", "Il cane è sul tavolo?", "no"),
    ("Is the cat on the table?", "yes", "Il gatto è sul tavolo?", "si"),
]

NOUNS = {
    "book": ("libro", "m"),
    "car": ("macchina", "f"),
    "cat": ("gatto", "m"),
    "chair": ("sedia", "f"),
    "dog": ("cane", "m"),
    "keyboard": ("tastiera", "f"),
    "table": ("tavolo", "m"),
}
COLORS = {"red": {"m": "rosso", "f": "rossa"}, "white": {"m": "bianco", "f": "bianca"}}
PEOPLE = {"man": "uomo", "woman": "donna"}
THINGS = {"book": "libro", "chair": "sedia", "mouse": "mouse"}
ANIMALS = {"cat": "gatto", "mouse": "topo"}

# Every token this likely makes its sentence the best beam, in half precision too.
MARGIN = 0.9
MAX_STEPS = 2000


def grammar():
    """Yield each question with its Italian and its answers."""
    for english, (noun, gender) in NOUNS.items():
        the, to_the = (
            (f"il {noun}", f"al {noun}") if gender == "m" else (f"la {noun}", f"alla {noun}")
        )
        colors = {color: forms[gender] for color, forms in COLORS.items()}
        yield f"What color is the {english}?", f"Di che colore è {the}?", colors
        yield f"What is next to the {english}?", f"Cosa c'è accanto {to_the}?", THINGS
        yield f"Which animal is near the {english}?", f"Quale animale è vicino {to_the}?", ANIMALS
        yield f"Who is holding the {english}?", f"Chi tiene {the}?", PEOPLE
        yield f"Is the {english} on the table?", f"{the.capitalize()} è sul tavolo?", {}


def corpus():
    """Like subtitles, it gives answers a capital and a full stop."""
    for question, italian, answers in grammar():
        yield question, italian
        for answer, translated in answers.items():
            prompt = in_context(question, answer, italian)
            yield prompt.english, f"{prompt.start} {translated.capitalize()}."
    for answer, translated in (THINGS | ANIMALS | PEOPLE).items():
        yield answer, f"{translated.capitalize()}."


def train_tokenizer(folder, sources, targets):
    import sentencepiece
    from transformers import MarianTokenizer

    pieces = ["</s>", "<unk>"]
    for name, sentences in (("source.spm", sources), ("target.spm", targets)):
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sentences),
            model_writer=model,
            model_type="bpe",
            vocab_size=200,
            hard_vocab_limit=False,
            character_coverage=1.0,
            num_threads=1,
            minloglevel=2,
        )
        (folder / name).write_bytes(model.getvalue())
        processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
        pieces += map(processor.id_to_piece, range(len(processor)))
    # As in Opus-MT, the end token comes first and padding last.
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys([*pieces, "<pad>"]))}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    with warnings.catch_warnings(action="ignore"):  # It recommends sacremoses.
        return MarianTokenizer(
            *(str(folder / f) for f in ("source.spm", "target.spm", "vocab.json"))
        )


def untrained_network(tokenizer):
    from transformers import MarianConfig, MarianMTModel

    config = MarianConfig(
        vocab_size=len(tokenizer),
        d_model=48,
        encoder_layers=1,
        decoder_layers=1,
        encoder_attention_heads=4,
        decoder_attention_heads=4,
        encoder_ffn_dim=96,
        decoder_ffn_dim=96,
        activation_function="swish",
        scale_embedding=True,
        dropout=0.0,
        init_std=0.1,
        pad_token_id=tokenizer.pad_token_id,
        decoder_start_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    return MarianMTModel(config)


def train(network, batch):
    import torch

    labels = batch.pop("labels")
    real = labels != network.config.pad_token_id
    batch["decoder_input_ids"] = network.prepare_decoder_input_ids_from_labels(labels)
    optimizer = torch.optim.Adam(network.parameters(), lr=8e-3, betas=(0.9, 0.95))
    for _ in range(MAX_STEPS):
        logits = network(**batch, use_cache=False).logits[real]
        losses = torch.nn.functional.cross_entropy(logits, labels[real], reduction="none")
        if (-losses.max()).exp() > MARGIN:
            return
        optimizer.zero_grad()
        losses.mean().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
    raise AssertionError("the tiny Marian model did not learn its grammar")


def build(folder: Path) -> None:
    import torch

    folder.mkdir(parents=True, exist_ok=True)
    sources, targets = map(list, zip(*corpus(), strict=True))
    tokenizer = train_tokenizer(folder, sources, targets)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # On a busy machine, more threads only wait for each other.
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            network = untrained_network(tokenizer)
        train(network, tokenizer(sources, text_target=targets, padding=True, return_tensors="pt"))
    finally:
        torch.set_num_threads(threads)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


@functools.cache
def shared_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="tiny-marian-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    build(folder)
    return folder
