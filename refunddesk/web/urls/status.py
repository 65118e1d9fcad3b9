from django.urls import path

from refunddesk.web.views import status

urlpatterns = [
    path("status/", status.page, name="status"),
    path("status/<str:kind>/<int:pk>/retry/", status.retry, name="status-retry"),
    path("status/<str:kind>/<int:pk>/dismiss/", status.dismiss, name="status-dismiss"),
    path("healthz", status.health, name="healthz"),
]
