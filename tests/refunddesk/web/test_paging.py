import pytest

from cases.models import Property
from refunddesk.web.common.http import PAGE_SIZE, page_by_keys


@pytest.mark.django_db
@pytest.mark.parametrize("count", [0, 1, PAGE_SIZE - 1, PAGE_SIZE, PAGE_SIZE + 1, 2 * PAGE_SIZE])
def test_every_row_is_counted_and_shown_once_in_order(rf, count):
    Property.objects.bulk_create(Property(name=f"Hotel {number}") for number in range(count))
    rows = Property.objects.order_by("-pk")

    paginator = page_by_keys(rows, rf.get("/")).paginator
    pages = [page_by_keys(rows, rf.get("/", {"page": page})) for page in paginator.page_range]

    assert paginator.count == count
    assert [row for page in pages for row in page] == list(rows)


@pytest.mark.django_db
def test_a_list_that_fits_on_a_page_is_searched_once(rf, django_assert_num_queries):
    Property.objects.create(name="Hotel Alba")

    with django_assert_num_queries(1):
        page = page_by_keys(Property.objects.order_by("pk"), rf.get("/", {"page": 9}))
        assert (page.number, page.paginator.count) == (1, 1)
