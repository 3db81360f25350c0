"""Hashes that stay the same across processes and releases, because they are stored."""

import hashlib
import json


def fingerprint(value: object, length: int = 12) -> str:
    """A hex digest of a JSON value, whatever the order of its keys."""
    canonical = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:length]


def shuffle_key(*parts: object) -> int:
    """A number below 2**63 that sorts its arguments into a fixed, random-looking order."""
    text = "\x1f".join(map(str, parts))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1
