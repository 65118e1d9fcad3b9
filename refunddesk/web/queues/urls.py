from django.urls import path

from refunddesk.web.queues import views

urlpatterns = [
    path("queues/<queue:queue>/", views.queue, name="queue"),
    path("queues/<queue:queue>/export.<sheet:format>", views.export, name="queue-export"),
    path("queues/<queue:queue>/next/", views.next_task, name="queue-next"),
    path("queues/<queue:queue>/next/<int:after>/", views.next_task, name="queue-next"),
    path("queues/<queue:queue>/bulk/", views.bulk, name="queue-bulk"),
]
