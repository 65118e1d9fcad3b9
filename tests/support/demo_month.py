"""What the demo's month should come to, worked out from the files in `fixtures/demo/month`."""

from collections import Counter

WATCHED = ("needs-agency-confirmation", "0.00", "0.00", "watching")
IN_FULL = ("passed-through-in-full", "0.00", "0.00", "open")
IN_TIME = ("unconfirmed-within-terms", "0.00", "0.00", "open")
COMMISSION_KEPT = ("commission-retained-per-terms", "0.00", "0.00", "open")


def due(amount, state="needs-agency-confirmation"):
    return state, "0.00", amount, "open"


def short(claimable):
    return "short-passed-unexplained", claimable, "0.00", "open"


def overdue(claimable):
    return "unconfirmed-past-terms", claimable, "0.00", "open"


KEY = Counter(
    [
        *((booking, WATCHED) for booking in ("6120473385", "6288150947", "6031928764")),
        *((booking, WATCHED) for booking in ("6409337512", "6715584020", "6347729806")),
        ("6574201138", due("44.00")),  # 16% of 275.00
        ("6409337512", due("445.20", "duplicate-refund-claim")),  # 530.00 less 84.80
        ("6893016471", due("126.00")),  # 150.00 too much, less 16%
        *((booking, WATCHED) for booking in ("2417730958", "2463018742")),
        *((booking, WATCHED) for booking in ("2490562317", "2475249083")),
        ("2438871605", due("100.00")),
        *((booking, IN_FULL) for booking in ("CB-583014", "CB-583377", "CB-585731")),
        ("CB-584120", short("120.00")),
        ("CB-584652", overdue("288.00")),
        ("CB-585209", overdue("574.50")),
        *((booking, COMMISSION_KEPT) for booking in ("AR4471902", "AR4472356", "AR4474025")),
        ("AR4472781", short("118.80")),  # 920.00 less 11%, less 700.00
        ("AR4473140", overdue("234.96")),  # 264.00 less 11%
        ("AR4474433", overdue("671.95")),  # 755.00 less 11%
        ("AR4473618", IN_TIME),  # from the second sending
        ("KH-90412", IN_FULL),
        ("KH-90617", IN_FULL),
        ("KH-90458", overdue("840.00")),
        ("KH-90533", short("100.00")),  # 272.00 GBP is 320.00 EUR
        ("KH-90702", IN_TIME),
        ("KH-90766", due("0.00")),
        ("TAM-31870", overdue("390.00")),
        ("TAM-31944", overdue("615.00")),
        ("TAM-32051", IN_TIME),
    ]
)


def results(rows):
    """Rows of `refunddesk cases`, in the form of the key."""
    fields = ("state", "claimable", "due_to_property", "task")
    return Counter((row["booking"], tuple(row[field] for field in fields)) for row in rows)
