"""Keyed random streams: a draw depends on its key and its position, never on the thread that makes it."""

import hashlib
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

Seed: TypeAlias = int | np.integer[Any] | np.random.Generator | np.random.SeedSequence | None


def as_key(rng: Seed) -> int:
    """The root key for a public ``rng=`` argument. None draws fresh entropy; a generator is advanced."""
    if isinstance(rng, int | np.integer):
        if rng < 0:
            raise ValueError(f"rng must be a non-negative seed, got {rng}")
        return derive(0, str(rng))
    return int(np.random.default_rng(rng).integers(2**63))


def derive(key: int, *path: int | str) -> int:
    """The key of the independent stream that `path` names under `key`. Keys fit an int64."""
    digest = hashlib.blake2b("/".join(map(str, (key, *path))).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little") >> 1


def generator(key: int, *path: int | str) -> np.random.Generator:
    """A NumPy generator on the stream that `path` names under `key`."""
    return np.random.default_rng(derive(key, *path))


def _split_mix(builder: Any, key: Any, position: Any) -> Any:
    """SplitMix64 (Steele, Lea and Flood, 2014), which can jump to any position."""
    word = ir.IntType(64)
    state = builder.add(key, builder.mul(builder.add(position, word(1)), word(0x9E3779B97F4A7C15)))
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state = builder.mul(builder.xor(state, builder.lshr(state, word(shift))), word(multiplier))
    return builder.xor(state, builder.lshr(state, word(31)))


@intrinsic
def random_word(_: Any, key: Any, position: Any) -> Any:
    """In a kernel: the uint64 at `position` of the stream `key`. It can itself serve as the key of a substream."""
    return types.uint64(types.uint64, types.uint64), lambda context, builder, signature, arguments: _split_mix(
        builder, *arguments
    )


@intrinsic
def random_below(_: Any, key: Any, position: Any, limit: Any) -> Any:
    """In a kernel: the same draw as an int64 in ``range(limit)``, uniform to within limit / 2**64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        word = _split_mix(builder, *arguments[:2])
        product = builder.mul(builder.zext(word, wide), builder.zext(arguments[2], wide))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.int64(types.uint64, types.uint64, types.uint64), generate
