from django.urls import path

from refunddesk.web.referrals import views

urlpatterns = [
    path("referrals/", views.waiting, name="referrals"),
    path("referrals/<int:pk>/", views.referral, name="referral"),
]
