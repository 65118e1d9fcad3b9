"""The one-time page that creates the first administrator."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from cases.access import SUPERVISORS
from refunddesk.accounts import opens_setup


class AdministratorForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["first_name", "last_name", "email", "username"]
        help_texts = {"email": "RD-1 and urgent flags are sent here.", "username": ""}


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
