from django.urls import path

from refunddesk.web.today import views

urlpatterns = [
    path("", views.home, name="home"),
    path("urgent/", views.alerts, name="alerts"),
    path("urgent/<int:pk>/acknowledge/", views.acknowledge_alert, name="alert-acknowledge"),
]
