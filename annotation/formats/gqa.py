"""The records of GQA's files: questions in two formats, scene graphs and predictions."""

from typing import Any, NamedTuple

import orjson

from annotation.errors import Refused
from annotation.formats.nesting import TOO_DEEP
from annotation.formats.text import clean_id, clean_text


class Question(NamedTuple):
    question_id: str
    image_id: str
    question: str
    answer: str
    type: str = ""
    details: str = ""  # as JSON


def parse_question(key: str | None, record: Any) -> Question:
    """LXMERT's format is a list of records, and the official one an object keyed by id."""
    if type(record) is not dict:
        raise Refused(
            "it is not a question; expected a list of {img_id, question_id, sent, label}, or an "
            "object of {imageId, question, answer} keyed by question id"
        )
    question_id = clean_id(record.get("question_id") if key is None else key, "question_id")
    try:
        return _lxmert(question_id, record) if key is None else _official(question_id, record)
    except Refused as error:
        raise Refused(f"question {question_id}: {error}") from None


def lxmert_record(question_id: str, image_id: str, question: str, answer: str) -> dict[str, Any]:
    return {
        "img_id": image_id,
        "label": {answer: 1.0},
        "question_id": question_id,
        "sent": question,
    }


def parse_scene_graph(key: str | None, record: Any) -> tuple[str, str]:
    """The image id and the graph as JSON."""
    if key is None or type(record) is not dict or type(record.get("objects")) is not dict:
        raise Refused("it is not a scene graph; expected {width, height, objects} by image id")
    if not all(_is_number(record.get(side)) and record[side] > 0 for side in ("width", "height")):
        raise Refused(f"photo {key}: width and height must be numbers above zero")
    for object_id, found in record["objects"].items():
        placed = type(found) is dict and all(_is_number(found.get(field)) for field in "xywh")
        if not placed or type(found.get("name")) is not str:
            raise Refused(f"photo {key}: object {object_id} needs a name, x, y, w and h")
    return clean_id(key, "the image id"), _to_json(record)


def parse_prediction(key: str | None, record: Any) -> tuple[str, str]:
    """GQA's submission format, or an object of answers keyed by question id."""
    if key is not None:
        return clean_id(key, "the question id"), clean_text(record, "the prediction")
    if type(record) is not dict:
        raise Refused("it is not a prediction; expected a list of {questionId, prediction}")
    return (
        clean_id(record.get("questionId", record.get("question_id")), "questionId"),
        clean_text(record.get("prediction", record.get("answer")), "prediction"),
    )


def _lxmert(question_id: str, record: dict[str, Any]) -> Question:
    label = record.get("label")
    if type(label) is not dict or list(label.values()) != [1]:
        raise Refused('label must hold one answer with weight 1, as in {"yes": 1.0}')
    return Question(
        question_id,
        clean_id(record.get("img_id"), "img_id"),
        clean_text(record.get("sent"), "sent"),
        clean_text(next(iter(label)), "label"),
    )


def _official(question_id: str, record: dict[str, Any]) -> Question:
    types = record.get("types") or {}
    if type(types) is not dict:
        raise Refused("types is not an object")
    return Question(
        question_id,
        clean_id(record.pop("imageId", None), "imageId"),
        clean_text(record.pop("question", None), "question"),
        clean_text(record.pop("answer", None), "answer"),
        clean_text(types.get("structural") or "", "types.structural"),
        _to_json(record) if record else "",
    )


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _to_json(record: dict[str, Any]) -> str:
    try:
        return orjson.dumps(record, option=orjson.OPT_SORT_KEYS).decode()
    except orjson.JSONEncodeError:
        raise Refused(TOO_DEEP) from None
