"""Annotators who send what the review screen sends, and a visitor who opens pages."""

import random
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import requests

IN_HAND, REFILL_BELOW = 40, 25  # as in review/queue.js
EDITED = 0.13  # the share of the published gold that differs from its silver


@dataclass
class Log:
    leases_ms: list[float] = field(default_factory=list)
    saves_ms: list[float] = field(default_factory=list)
    failed: int = 0


class Person:
    def __init__(self, url: str, username: str, link: str) -> None:
        """Choosing a password at the link signs them in."""
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        form = dict.fromkeys(["new_password1", "new_password2"], "a long password")
        address = self.session.get(link).url
        self.session.post(address, form, headers=self._csrf(), allow_redirects=False)
        self.hand: list[dict[str, Any]] = []
        self.generator = random.Random(username)

    def visit_ms(self, path: str) -> float:
        start = time.perf_counter()
        response = self.session.get(f"{self.url}/{path}", allow_redirects=False)
        assert response.status_code == 200, path
        return (time.perf_counter() - start) * 1000

    def post(self, path: str, body: dict[str, Any], times: list[float]) -> requests.Response:
        start = time.perf_counter()
        address = f"{self.url}/api/projects/gqa/{path}/"
        response = self.session.post(address, json=body, headers=self._csrf())
        times.append((time.perf_counter() - start) * 1000)
        return response

    def lease(self, size: int, scope: dict[str, Any], log: Log) -> None:
        body = {"size": size, "have": [item["question_id"] for item in self.hand], **scope}
        response = self.post("queue", body, log.leases_ms)
        response.raise_for_status()
        self.hand += response.json()["items"]

    def judge_one(self, scope: dict[str, Any], log: Log, one_by_one: bool) -> None:
        if one_by_one:
            self.lease(1, scope, log)
        elif len(self.hand) < REFILL_BELOW:
            self.lease(IN_HAND - len(self.hand), scope, log)
        item = self.hand.pop(0)
        edit = " davvero" if self.generator.random() < EDITED else ""
        save = {
            "save_id": str(uuid.uuid4()),
            "question_id": item["question_id"],
            "question": item["prefill"]["question"].replace("?", f"{edit}?") or "?",
            "answer": item["prefill"]["answer"] or "?",
            "shown_silver": item["silver"],
            "route": "queue" if scope else "sample",
            "seconds": 1,
        }
        log.failed += self.post("revisions", save, log.saves_ms).status_code != 201

    def _csrf(self) -> dict[str, str]:
        return {"X-CSRFToken": self.session.cookies["csrftoken"] or ""}


@contextmanager
def at_work(team: list[Person], scope: dict[str, Any], one_by_one: bool = False) -> Iterator[Log]:
    """Each judges an item a second, whether or not the last one took long."""
    log, leaving = Log(), threading.Event()
    for person in team:  # as if they had sat down at different times
        person.hand.clear()
        if not one_by_one:
            person.lease(person.generator.randint(REFILL_BELOW, IN_HAND), scope, Log())

    def work(person: Person) -> None:
        due = time.monotonic() + person.generator.random()
        while not leaving.wait(max(due - time.monotonic(), 0)):
            person.judge_one(scope, log, one_by_one)
            due += 1

    with ThreadPoolExecutor(len(team)) as pool:
        shifts = [pool.submit(work, person) for person in team]
        try:
            yield log
        finally:
            leaving.set()
        for shift in shifts:
            shift.result()
