import math

import pytest

from asrfix.lang.en import dictionary


@pytest.mark.parametrize("previous", ["", "new", "of"])
def test_the_pruned_bigram_model_is_still_a_distribution(previous):
    words = [word for word in dictionary.pronunciations() if word.isalpha()]
    total = sum(math.exp(dictionary.word_probability(word, previous)) for word in words)
    # The rest is the end of a sentence, and words with apostrophes.
    assert 0.8 < total < 1.02


def test_the_word_in_front_counts():
    assert dictionary.log_probability(["new", "york"]) > dictionary.log_probability(["york", "new"])
    assert dictionary.word_probability("york", "zzyzzq") == dictionary.word_probability("york")


def test_rare_and_british_words_are_known_but_misspellings_are_not():
    assert all(map(dictionary.is_known, ["selfie", "harbour", "wombat", "miller's"]))
    assert not any(map(dictionary.is_known, ["definately", "recieve"]))


def test_words_are_found_by_sound_and_by_spelling():
    assert "flour" in dictionary.homophones("flower")
    assert dictionary.near_words("definately")[0] == "definitely"
