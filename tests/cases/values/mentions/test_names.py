import pytest

from cases.values.mentions.names import names_in


@pytest.mark.parametrize(
    "text",
    ["Ada Byrne", "T. Okafor", "Mrs Lindqvist", "Seán O'Rourke", "Piet van der Berg", "Li Na (GM)"],
)
def test_a_person_is_a_name(text):
    assert names_in(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Finance",
        "Duty Manager",
        "Credit Control",
        "Northern Recoveries Team",
        "Auto-Dunning Rule",
        "Harbour Lights Travel",
        "Not Recorded",
        "J. K.",
    ],
)
def test_a_role_team_firm_or_rule_is_not_a_name(text):
    assert not names_in(text)


def test_names_are_found_without_the_words_around_them():
    text = "On Monday Hotel Manager Ada Byrne signed it, with Dr. Tan's consent."
    assert names_in(text) == ["Ada Byrne", "Dr. Tan"]
