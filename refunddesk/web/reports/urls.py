from django.urls import path

from refunddesk.web.reports import board, rd1

urlpatterns = [
    path("rd1/", rd1.report, name="rd1"),
    path("rd1/export.<sheet:format>", rd1.export, name="rd1-export"),
    path("rd1/lapsing/", rd1.lapsing_cases, name="rd1-lapsing"),
    path("rd1/figures/<str:key>/", rd1.line_cases, name="rd1-cases"),
    path("rd1/nights/", rd1.nights, name="rd1-nights"),
    path("rd1/nights/<int:pk>/", rd1.night, name="rd1-night"),
    path("rd1/nights/<int:pk>/mail/", rd1.night_mail, name="rd1-night-mail"),
    path("rd1/nights/<int:pk>/attachment/", rd1.night_attachment, name="rd1-night-attachment"),
    path("board/", board.board, name="board"),
    path("board/corrected/<queue:queue>/", board.corrected, name="board-corrected"),
    path("board/month-end/", board.month_end, name="month-end"),
]
