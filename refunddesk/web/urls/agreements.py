from django.urls import path

from refunddesk.web.views import agreement_versions as versions
from refunddesk.web.views import agreements

urlpatterns = [
    path("agreements/", agreements.index, name="agreements"),
    path("agreements/new/", agreements.new, name="agreement-new"),
    path("agreements/<int:pk>/", agreements.history, name="agreement"),
    path("agreements/versions/<int:pk>/", versions.version, name="agreement-version"),
    path("agreements/versions/<int:pk>/reading/", versions.reading, name="agreement-reading"),
    path("agreements/versions/<int:pk>/preview/", versions.preview, name="agreement-preview"),
    path("agreements/versions/<int:pk>/revise/", versions.revise, name="agreement-revise"),
    path("agreements/versions/<int:pk>/retire/", versions.retire, name="agreement-retire"),
    path("agreements/versions/<int:pk>/discard/", versions.discard, name="agreement-discard"),
    path("cases/<int:pk>/agreement/", agreements.choose, name="case-agreement"),
]
