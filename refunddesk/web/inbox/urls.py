from django.urls import path

from refunddesk.web.inbox import drops, lines, tables

urlpatterns = [
    path("inbox/", drops.inbox, name="inbox"),
    path("inbox/<int:pk>/", drops.upload, name="upload"),
    path("inbox/<int:pk>/answer/", drops.answer, name="upload-answer"),
    path("inbox/<int:pk>/import/", drops.import_all, name="upload-import"),
    path("inbox/files/<int:pk>/sort/", drops.sort, name="file-sort"),
    path("inbox/files/<int:pk>/set-aside/", drops.set_aside, name="file-set-aside"),
    path("inbox/arrivals/", drops.arrivals, name="arrivals"),
    path("inbox/templates/<slug:contents>.<sheet:format>", drops.template, name="import-template"),
    path("inbox/samples/<str:name>", drops.sample, name="import-sample"),
    path("first-steps/hide/", drops.hide_first_steps, name="first-steps-hide"),
    # One table
    path("inbox/tables/<int:pk>/", tables.detail, name="import"),
    path("inbox/tables/<int:pk>/reread/", tables.reread, name="import-reread"),
    path("inbox/tables/<int:pk>/answer/", tables.answer, name="import-answer"),
    path("inbox/tables/<int:pk>/confirm/", tables.confirm, name="import-confirm"),
    path("inbox/tables/<int:pk>/discard/", tables.discard, name="import-discard"),
    path("inbox/tables/<int:pk>/undo/", tables.undo, name="import-undo"),
    path("inbox/tables/<int:pk>/carry-on/", tables.carry_on, name="import-carry-on"),
    path("inbox/tables/<int:pk>/original/", tables.original, name="import-original"),
    path("inbox/tables/<int:pk>/refused.xlsx", tables.refused, name="import-refused"),
    # Lines that need a person
    path("inbox/lines/", lines.waiting, name="lines"),
    path("inbox/lines/<int:pk>/", lines.show, name="line"),
    path("inbox/lines/<int:pk>/match/", lines.match, name="line-match"),
    path("inbox/lines/<int:pk>/split/", lines.split, name="line-split"),
    path("inbox/lines/<int:pk>/authorise/", lines.authorise, name="line-authorise"),
    path("inbox/lines/<int:pk>/make-due/", lines.make_due, name="line-make-due"),
    path("inbox/lines/<int:pk>/set-aside/", lines.set_aside, name="line-set-aside"),
    path("inbox/lines/<int:pk>/take-back/", lines.take_back, name="line-take-back"),
]
