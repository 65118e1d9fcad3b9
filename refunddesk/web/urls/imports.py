from django.urls import path

from refunddesk.web.views import imports, lines

urlpatterns = [
    path("imports/", imports.imports, name="imports"),
    path(
        "imports/templates/<slug:contents>.<sheet:format>", imports.template, name="import-template"
    ),
    path("imports/samples/<str:name>", imports.sample, name="import-sample"),
    path("imports/<int:pk>/", imports.detail, name="import"),
    path("imports/<int:pk>/reread/", imports.reread, name="import-reread"),
    path("imports/<int:pk>/answer/", imports.answer, name="import-answer"),
    path("imports/<int:pk>/confirm/", imports.confirm, name="import-confirm"),
    path("imports/<int:pk>/discard/", imports.discard, name="import-discard"),
    path("imports/<int:pk>/undo/", imports.undo, name="import-undo"),
    path("imports/<int:pk>/carry-on/", imports.carry_on, name="import-carry-on"),
    path("imports/<int:pk>/original/", imports.original, name="import-original"),
    path("imports/<int:pk>/refused.xlsx", imports.refused, name="import-refused"),
    path("first-steps/hide/", imports.hide_first_steps, name="first-steps-hide"),
    # Lines that wait for a person
    path("imports/lines/", lines.waiting, name="lines"),
    path("imports/lines/<int:pk>/", lines.line, name="line"),
    path("imports/lines/<int:pk>/match/", lines.match, name="line-match"),
    path("imports/lines/<int:pk>/unmatch/", lines.unmatch, name="line-unmatch"),
    path("imports/lines/<int:pk>/set-aside/", lines.set_aside, name="line-set-aside"),
]
