from django.urls import path

from refunddesk.web.views import checks, requests

urlpatterns = [
    path("requests/", requests.overview, name="requests"),
    path("requests/history/", requests.history, name="requests-history"),
    path("requests/to/<int:pk>/", requests.bookings, name="requests-intermediary"),
    path("requests/to/<int:pk>/prepare/", requests.prepare, name="request-prepare"),
    path("requests/<int:pk>/", requests.detail, name="request"),
    path("requests/<int:pk>/workbook/", requests.workbook, name="request-workbook"),
    path("requests/<int:pk>/mail/", requests.mail, name="request-mail"),
    path("requests/<int:pk>/sent/", requests.sent, name="request-sent"),
    path("requests/<int:pk>/discard/", requests.discard, name="request-discard"),
    path("checks/new/", checks.new, name="checks-new"),
    path("checks/<int:pk>/take-back/", checks.retract, name="check-retract"),
]
