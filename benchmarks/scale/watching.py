"""The time and memory of an installation's processes."""

import json
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import suppress
from typing import Any

import psutil


class Watch:
    def __init__(self, vaglio: Any) -> None:
        self.vaglio = vaglio
        self.seconds: dict[str, float] = defaultdict(float)
        self.megabytes: dict[str, float] = defaultdict(float)

    def command(self, step: str, *arguments: object) -> Any:
        """Its time, from start to exit, is added to the step's."""
        line = [self.vaglio.program, *map(str, arguments), "--json"]
        start = time.perf_counter()
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(line, env=self.vaglio.env, **pipes) as process:
            self.follow(step, process.pid)
            printed, errors = process.communicate()
        self.seconds[step] += time.perf_counter() - start
        assert process.returncode == 0, errors.decode()
        return json.loads(printed)

    def follow(self, step: str, pid: int) -> None:
        """Note the largest that the process grows, until it ends."""

        def look(process: psutil.Process) -> None:
            with suppress(psutil.Error):
                while True:
                    size = process.memory_info().rss / 1024**2
                    self.megabytes[step] = max(self.megabytes[step], size)
                    time.sleep(0.05)

        threading.Thread(target=look, args=[psutil.Process(pid)], daemon=True).start()
