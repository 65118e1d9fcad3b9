from refunddesk.web.intermediaries import urls as intermediaries
from refunddesk.web.urls import (
    agreements,
    desk,
    documents,
    imports,
    recovery,
    reports,
    requests,
    status,
)

urlpatterns = [
    pattern
    for area in (desk, agreements, documents, imports, recovery, reports, requests, status)
    for pattern in area.urlpatterns
] + intermediaries.urlpatterns
