from django.urls import path

from refunddesk.web.status import views

urlpatterns = [
    path("status/", views.page, name="status"),
    path("status/<str:kind>/<int:pk>/retry/", views.retry, name="status-retry"),
    path("status/<str:kind>/<int:pk>/dismiss/", views.dismiss, name="status-dismiss"),
    path("healthz", views.health, name="healthz"),
]
