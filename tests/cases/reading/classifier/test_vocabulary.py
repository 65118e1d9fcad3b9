from cases.reading.classifier.vocabulary import Vocabulary, words_of

LISTS = Vocabulary({"pay": "pay+, remit+, wire+", "return": "pay+ back in full, wire+"})


def test_contractions_are_spelt_out_and_figures_are_alike():
    assert " ".join(words_of("We won’t pay 1,200.50; it isn't Ann's")) == (
        "we will not pay 0 ; it is not ann 's"
    )


def test_a_plus_adds_regular_endings():
    assert all(LISTS.senses_in(form) == {"pay"} for form in ("pays", "remitted", "remitting"))


def test_the_longest_phrase_wins():
    assert LISTS.senses_in("paying back in full") == {"return"}


def test_half_a_phrase_falls_back_to_its_words():
    assert [word.text for word in LISTS.read("pay back in May")] == ["pay", "back", "in", "may"]


def test_a_word_may_be_in_several_lists():
    assert LISTS.senses_in("wiring") == {"pay", "return"}
