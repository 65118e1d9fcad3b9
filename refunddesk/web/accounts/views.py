"""The one-time page that creates the first administrator, and asking for a new password."""

from allauth.account import views as allauth
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from cases.access import SUPERVISORS
from refunddesk.people.accounts import opens_setup
from refunddesk.web.accounts.forms import AdministratorForm


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    # Locking the group makes two visitors take turns, so the second finds the link used.
    supervisors = Group.objects.select_for_update().get_or_create(name=SUPERVISORS)[0]
    if not opens_setup(token):
        return render(request, "account/setup_closed.html", status=404)
    form = AdministratorForm(request.POST or None, instance=User(is_superuser=True, is_staff=True))
    if not form.is_valid():
        return render(request, "account/setup.html", {"form": form})
    user = form.save()
    user.groups.add(supervisors)
    login(request, user)
    return redirect("home")


@login_not_required
def reset_password(request: HttpRequest) -> HttpResponseBase:
    if not settings.MAIL_IS_ON:
        return render(request, "account/password_reset_without_mail.html")
    response: HttpResponseBase = allauth.password_reset(request)
    return response
