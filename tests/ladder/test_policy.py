import pytest

from ladder.money import Money
from ladder.policy import InvalidPolicy, default_policy, default_policy_text, parse_policy


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("screen_days = 30", "screen_days = ", "not valid TOML"),
        ("screen_days = 30", "screen_days = 0", "screen_days"),
        ("screen_days = 30", "screen_days = 30\nauto_release = true", "auto_release"),
        ('desk = "treasury-desk"', 'desk = "agency-recovery"', "and no others"),
        ('"RC-SHT", desk = "agency-recovery"', '"RC-SHT", desk = "refund-clerk"', "and no others"),
        ("needs-agency-confirmation = {", 'needs-agency-confirmation = { code = "X",', "neither"),
        ("over-passed-to-guest =", "# ", "has no route"),
        ("EUR = 2500", "EURO = 2500", "EURO is not an ISO currency"),
    ],
)
def test_a_bad_policy_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(InvalidPolicy, match=cause):
        parse_policy(default_policy_text().replace(old, new))


def test_a_currency_without_a_ceiling_has_none_to_stay_under():
    controls = default_policy().controls
    assert controls.ceiling("EUR") == Money.of("2500", "EUR")
    assert controls.ceiling("JPY") == Money(0, "JPY")
