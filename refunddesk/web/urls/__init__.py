from refunddesk.web.inbox import urls as inbox
from refunddesk.web.intermediaries import urls as intermediaries
from refunddesk.web.urls import (
    agreements,
    desk,
    documents,
    recovery,
    reports,
    requests,
    status,
)

urlpatterns = [
    pattern
    for area in (
        desk,
        agreements,
        documents,
        inbox,
        intermediaries,
        recovery,
        reports,
        requests,
        status,
    )
    for pattern in area.urlpatterns
]
