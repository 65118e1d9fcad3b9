from django.urls import path

from refunddesk.web.agreements import version_page as versions
from refunddesk.web.agreements import views

urlpatterns = [
    path("agreements/", views.index, name="agreements"),
    path("agreements/new/", views.new, name="agreement-new"),
    path("agreements/<int:pk>/", views.history, name="agreement"),
    path("agreements/versions/<int:pk>/", versions.version, name="agreement-version"),
    path("agreements/versions/<int:pk>/reading/", versions.reading, name="agreement-reading"),
    path("agreements/versions/<int:pk>/preview/", versions.preview, name="agreement-preview"),
    path("agreements/versions/<int:pk>/revise/", versions.revise, name="agreement-revise"),
    path("agreements/versions/<int:pk>/retire/", versions.retire, name="agreement-retire"),
    path("agreements/versions/<int:pk>/discard/", versions.discard, name="agreement-discard"),
    path("cases/<int:pk>/agreement/", views.choose, name="case-agreement"),
]
