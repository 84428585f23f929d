"""The least that an import could do. Usage: python floor.py DATABASE FILE..."""

import json
import sqlite3
import sys
from pathlib import Path

database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size=-256000")  # or the index would make it slow for no reason
database.execute("CREATE TABLE text (question_id, image_id, question, answer)")
database.execute("CREATE INDEX by_id ON text (question_id)")
with database:
    for name in sys.argv[2:]:
        database.executemany(
            "INSERT INTO text VALUES (?, ?, ?, ?)",
            (
                (record["question_id"], record["img_id"], record["sent"], *record["label"])
                for record in json.loads(Path(name).read_bytes())
            ),
        )
