from django.urls import path

from refunddesk.web.policy import views

urlpatterns = [
    path("policy/", views.policy, name="policy"),
    path("policy/<int:pk>/file/", views.policy_file, name="policy-file"),
    path("policy/proposals/<int:pk>/", views.proposal, name="policy-proposal"),
]
