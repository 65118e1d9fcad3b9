from refunddesk.web.urls import agreements, desk, documents, imports, recovery, reports, requests

urlpatterns = [
    pattern
    for area in (desk, agreements, documents, imports, recovery, reports, requests)
    for pattern in area.urlpatterns
]
