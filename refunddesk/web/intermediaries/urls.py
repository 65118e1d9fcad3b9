from django.urls import path

from cases.models import Intermediary, Property
from refunddesk.web.intermediaries import views

urlpatterns = [
    path("intermediaries/", views.grid, name="intermediaries"),
    path("intermediaries/<int:pk>/exceptions/", views.exceptions, name="intermediary-exceptions"),
    path("intermediaries/merge/", views.merge, {"model": Intermediary}, name="intermediary-merge"),
    path("properties/merge/", views.merge, {"model": Property}, name="property-merge"),
]
