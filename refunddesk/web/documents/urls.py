from django.urls import path

from refunddesk.web.documents import guest_mail, views

urlpatterns = [
    path("cases/<int:pk>/documents/", views.add, name="document-add"),
    path("cases/<int:pk>/documents/reading/", views.reading, name="documents-reading"),
    path("documents/<int:pk>/", views.show, name="document"),
    path("documents/<int:pk>/remove/", views.remove, name="document-remove"),
    path("originals/<int:pk>/", views.original, name="original"),
    path("originals/<int:pk>/pages/<slug:key>/", views.picture, name="scanned-page"),
    path("guest-mail/", guest_mail.inbox, name="guest-mail"),
    path("guest-mail/<int:pk>/", guest_mail.letter, name="guest-letter"),
    path("guest-mail/<int:pk>/reading/", guest_mail.reading, name="guest-letter-reading"),
    path("guest-mail/<int:pk>/file/", guest_mail.file, name="guest-letter-file"),
    path("guest-mail/<int:pk>/set-aside/", guest_mail.set_aside, name="guest-letter-set-aside"),
]
