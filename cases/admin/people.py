"""Users, and the desks that they work."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest

from cases.admin.base import Editable, EditableAdmin, actor
from cases.formatting import person
from cases.models import Desk

admin.site.unregister([User, Group])

_WHO = ["username", "first_name", "last_name", "email"]


@admin.register(User)
class PersonAdmin(Editable, UserAdmin[User]):
    list_display = ["username", "first_name", "last_name", "email", "desks", "is_active"]
    list_filter = ["groups", "is_active"]
    filter_horizontal = []
    fieldsets = [(None, {"fields": [*_WHO, "password", "groups", "is_active"]})]
    add_fieldsets = [(None, {"fields": [*_WHO, "groups", "password1", "password2"]})]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A supervisor who could reset an administrator's password could become one."""
        return actor(request).is_superuser or not (obj and obj.is_superuser)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return db_field.formfield(label="Desks", help_text="", widget=forms.CheckboxSelectMultiple)

    def desks(self, user: User) -> str:
        return ", ".join(group.name for group in user.groups.all())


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
        return super().get_queryset(request).prefetch_related("user_set")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Rights follow the group's name, so it cannot change."""
        return ["name"] if obj else []

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.instance.user_set.set(form.cleaned_data["members"])

    def people(self, desk: Desk) -> str:
        return ", ".join(person(user) for user in desk.user_set.all() if user.is_active)
