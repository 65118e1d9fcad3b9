"""Users, and the desks that they work."""

from typing import Any

from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import Group, User
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from cases.admin.base import Editable, EditableAdmin, actor
from cases.formatting import person
from cases.models import Desk, Property
from cases.people.rights import DEMO_GROUP, clear_second_factor, is_demo_account, limit_to

admin.site.unregister([User, Group])

_WHO = ["username", "first_name", "last_name", "email"]
_PROPERTIES_HELP = (
    "They see the cases of the ticked properties only. With none ticked they see every property. "
    "Supervisors always do."
)


def _properties_field() -> forms.Field:
    return forms.ModelMultipleChoiceField(
        Property.objects.all(),
        required=False,
        label="Limit to properties",
        help_text=_PROPERTIES_HELP,
        widget=forms.CheckboxSelectMultiple,
    )


class NewPersonForm(AdminUserCreationForm[User]):
    properties = _properties_field()


class PersonForm(UserChangeForm[User]):
    properties = _properties_field()
    lost_second_factor = forms.BooleanField(
        required=False,
        label="Clear their second factor",
        help_text="For a lost phone. Make sure first that it is really they who are asking.",
    )

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "properties":
            return self.instance.properties.all()
        return super().get_initial_for_field(field, field_name)


@admin.register(User)
class PersonAdmin(Editable, UserAdmin[User]):
    form = PersonForm
    add_form = NewPersonForm
    list_display = [*_WHO, "desks", "limited_to", "second_factor", "is_active"]
    list_filter = ["groups", "is_active"]
    filter_horizontal = []
    add_fieldsets = [(None, {"fields": [*_WHO, "groups", "properties", "password1", "password2"]})]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        people = super().get_queryset(request).prefetch_related("groups", "properties")
        factors = Authenticator.objects.filter(user=OuterRef("pk"))
        return people.annotate(has_second_factor=Exists(factors))

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if not obj:
            return self.add_fieldsets
        if not self.has_change_permission(request, obj):
            return [(None, {"fields": [*_WHO, "desks", "is_active"]})]
        clearable = ["lost_second_factor"] if obj.has_second_factor and obj != request.user else []
        fields = [*_WHO, "password", *clearable, "groups", "properties", "is_active"]
        return [(None, {"fields": fields})]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A supervisor who could reset an administrator's password could become one."""
        return actor(request).is_superuser or not (obj and obj.is_superuser)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return db_field.formfield(
            label="Desks",
            help_text="",
            queryset=Group.objects.exclude(name=DEMO_GROUP).order_by("name"),
            widget=forms.CheckboxSelectMultiple,
        )

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        user, supervisor = form.instance, actor(request)
        # Whoever is added during a demo is a demo account too, and none can stop being one.
        belongs_to_demo = is_demo_account(user if change else supervisor)
        super().save_related(request, form, formsets, change)
        if belongs_to_demo:
            user.groups.add(Group.objects.get(name=DEMO_GROUP))
        limit_to(user=user, properties=form.cleaned_data["properties"], actor=supervisor)
        if form.cleaned_data.get("lost_second_factor"):
            clear_second_factor(user=user, actor=supervisor)

    def desks(self, user: User) -> str:
        return ", ".join(group.name for group in user.groups.all())

    def limited_to(self, user: User) -> str:
        return ", ".join(each.name for each in user.properties.all())

    @admin.display(boolean=True)
    def second_factor(self, user: Any) -> bool:
        return bool(user.has_second_factor)


class DeskForm(forms.ModelForm[Desk]):
    members = forms.ModelMultipleChoiceField(
        User.objects.order_by("username"), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Desk
        fields = ["name"]

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "members" and self.instance.pk:
            return self.instance.user_set.all()
        return super().get_initial_for_field(field, field_name)


@admin.register(Desk)
class DeskAdmin(EditableAdmin):
    form = DeskForm
    list_display = ["name", "people"]
    fields = ["name", "members"]
    ordering = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Desk]:
        return super().get_queryset(request).exclude(name=DEMO_GROUP).prefetch_related("user_set")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Rights follow the group's name, so it cannot change."""
        return ["name"] if obj else []

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.instance.user_set.set(form.cleaned_data["members"])

    def people(self, desk: Desk) -> str:
        return ", ".join(person(user) for user in desk.user_set.all() if user.is_active)
