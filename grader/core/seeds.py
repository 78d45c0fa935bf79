"""Seeds derive one way, so that none tells anything of its parent or its siblings."""

import functools
import hmac

PUBLIC = b"public"
"""The root of the seeds of public and practice cases. Hidden ones have the secret as theirs."""


@functools.lru_cache(maxsize=1024, typed=True)
def derive(parent: bytes, *labels: str | int) -> bytes:
    return hmac.digest(parent, repr(labels).encode(), "sha256")
