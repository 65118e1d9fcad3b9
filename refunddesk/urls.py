from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

from refunddesk.web.views import accounts

urlpatterns = [
    path("", include("refunddesk.web.urls")),
    path("setup/<str:token>/", accounts.setup, name="setup"),
    path(
        "accounts/login/",
        auth.LoginView.as_view(template_name="account/login.html"),
        name="account_login",
    ),
    path("accounts/logout/", auth.LogoutView.as_view(), name="account_logout"),
    path(
        "accounts/password/change/",
        auth.PasswordChangeView.as_view(
            template_name="account/password_change.html", success_url="/"
        ),
        name="account_change_password",
    ),
    path("admin/", admin.site.urls),
]
