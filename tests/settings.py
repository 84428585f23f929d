"""The product's settings, kept away from any real home, database or broker."""

import atexit
import os
import shutil
import tempfile

os.environ["VAGLIO_HOME"] = tempfile.mkdtemp(prefix="vaglio-tests-")
os.environ["DATABASE_URL"] = os.environ.get("VAGLIO_TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""
atexit.register(shutil.rmtree, os.environ["VAGLIO_HOME"], ignore_errors=True)

from backend.settings import *  # noqa: E402, F403
from backend.settings import DATABASES, HOME  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # On disk, since jobs and servers use it from several threads.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    # Tests of crashes run real processes, which have the product's own settings.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
