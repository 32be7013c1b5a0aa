import numpy as np
from numba import njit

from planted.runtime.streams import as_key, derive, random_below, random_word


@njit
def draw(key, position):
    return random_word(key, position), random_below(key, position, 1000)


def test_words_are_those_of_splitmix64():
    state, mask = 1234567, 2**64 - 1
    for position in range(5):
        state = (state + 0x9E3779B97F4A7C15) & mask
        word = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & mask
        word = (word ^ word >> 27) * 0x94D049BB133111EB & mask
        word ^= word >> 31
        assert draw(1234567, position) == (word, word * 1000 >> 64)


def test_keys_depend_on_the_seed_and_the_path_alone():
    assert as_key(5) == as_key(np.int32(5)) != as_key(6)
    assert len({derive(1, 2, 3), derive(1, 23), derive(12, 3), derive(1, 3, 2)}) == 4
    shared = np.random.default_rng(0)
    assert as_key(np.random.default_rng(0)) == as_key(shared) != as_key(shared)
