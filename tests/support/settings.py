"""The product's settings on a scratch data folder, whatever the developer's shell holds."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("REHEARSAL_") or name in ("DATABASE_URL", "REDIS_URL")]:
    del os.environ[name]
os.environ["REHEARSAL_HOME"] = tempfile.mkdtemp(prefix="rehearsal-tests-")
atexit.register(shutil.rmtree, os.environ["REHEARSAL_HOME"], ignore_errors=True)
# Commands that tests start must run on the real settings.
os.environ["DJANGO_SETTINGS_MODULE"] = "benchmark.site.settings"

from benchmark.site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
