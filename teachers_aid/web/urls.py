from django.urls import path

from teachers_aid.web.views import (
    approval,
    chat,
    columns,
    items,
    outline,
    preview,
    review,
    runs,
    start,
)

app_name = "teachers_aid"
urlpatterns = [
    path("", start.home, name="home"),
    path("start/", start.start, name="start"),
    path("runs/<int:id>/", runs.progress, name="run"),
    path("runs/<int:id>/outline/", outline.outline, name="outline"),
    path("runs/<int:id>/columns/", columns.columns, name="columns"),
    path("runs/<int:id>/start/", runs.start, name="start_run"),
    path("runs/<int:id>/cancel/", runs.cancel, name="cancel"),
    path("runs/<int:id>/discard/", runs.discard, name="discard"),
    path("conversations/", chat.conversations, name="conversations"),
    path("conversations/<int:id>/", chat.conversation, name="conversation"),
    path("proposals/", review.proposals, name="proposals"),
    path("proposals/<int:id>/", review.review, name="review"),
    path("proposals/<int:id>/record/", review.record, name="record"),
    path("proposals/<int:id>/preview/", preview.preview, name="preview"),
    path("proposals/<int:id>/pictures/<slug:key>/", preview.picture, name="picture"),
    path("proposals/<int:id>/row/", review.row, name="row"),
    path("proposals/<int:id>/keep/", items.keep, name="keep"),
    path("proposals/<int:id>/drop/", items.drop, name="drop"),
    path("proposals/<int:id>/keep-mine/", items.keep_mine, name="keep_mine"),
    path("proposals/<int:id>/edit/", items.edit, name="edit"),
    path("proposals/<int:id>/add/", items.add, name="add"),
    path("proposals/<int:id>/rewrite/", items.rewrite, name="rewrite"),
    path("proposals/<int:id>/submit/", approval.submit, name="submit"),
    path("proposals/<int:id>/approve/", approval.approve, name="approve"),
    path("proposals/<int:id>/apply/", approval.apply, name="apply"),
    path("proposals/<int:id>/reject/", approval.reject, name="reject"),
    path("proposals/<int:id>/undo/", approval.undo, name="undo"),
]
